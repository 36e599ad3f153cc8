// Samples a grid of many waves on the machine itself.
//
// The grid is cut into stretches of whole waves. Each is surveyed, in order, and then either timed
// or skipped. The timed ones follow each other with no gap, so the machine sees a shorter grid with
// the same first wave and the same last one. A skipped one only warms the caches.
#pragma once

#include <vector>

#include "simulator/sampling/references.h"
#include "simulator/sampling/warming.h"

namespace warpsim::sampling {

class SplicedGrid {
 public:
  struct Plan {
    std::uint64_t stretch = 0;  // in blocks: at least four waves
    double block_effort = 0;    // an estimate of the mean
    bool computes_all = false;  // else it may only probe the stretches that it skips
  };

  SplicedGrid(const Context& context, QueuedLaunch& launch, Survey& survey, const Plan& plan);

  // Whenever the dispatcher has sent the blocks up to Steering::pause_at.
  void steer();

  // Once the last block has ended, if any was skipped. Returns the cycles to add.
  double conclude(Projection& projection);

  std::uint64_t blocks_skipped() const { return next_ - released_; }
  Sampled timed_so_far(const Counts& own) const;  // without an error

 private:
  // The steady part of a timed stretch: all but its first wave, which the stretch before it paces.
  struct Window {
    std::size_t reference = 0;
    std::uint64_t first_wave = 0;  // among those sent
    std::uint64_t end_wave = 0;
    Cycle opened = 0;  // when the counters were read
    Cycle closed = 0;
    Counts counts;  // at its opening, and later the difference
  };

  void measure_windows();
  void take_stretch();
  bool skip_by_probes(std::uint64_t end);
  bool may_skip(const Work& work) const;
  bool is_alone(const Work& work) const;
  void time_stretch(std::uint64_t end, const Piece& piece, bool is_reference);

  const Context& context_;
  QueuedLaunch& launch_;
  Steering& steering_;
  Survey& survey_;
  Plan plan_;
  References references_;
  SurveyedFootprint footprint_;

  std::uint64_t next_ = 0;       // the first block of the next stretch
  std::uint64_t released_ = 0;   // to the dispatcher
  std::vector<Window> windows_;  // one for each reference
  std::size_t measured_ = 0;
  enum class Awaits { opening, closing, nothing } awaits_ = Awaits::nothing;
  std::vector<Piece> skipped_;
  std::vector<LineUse> lines_;  // of the stretch in hand
  Work surveyed_;               // of the stretches that were run in full
  bool probed_ = false;         // some stretch was not
  Work timed_;
  double last_chain_ = 0;  // the longest in the stretch that was released last
  int unsettled_ = 1;      // stretches to time before any is a reference
  double filled_ = 0;      // sectors that skipped stretches have put in the caches
};

}  // namespace warpsim::sampling
