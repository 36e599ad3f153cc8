// Decides how much of each launch is timed, and projects the rest. docs/sampling.md has the method.
//
// The timed machine stops to ask before a launch starts, when a spliced grid needs more blocks, and
// when its last one has ended. A sampled launch then lasts for as long as was projected, so
// streams, events and transfers see its whole time.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "simulator/sampling/like_launches.h"
#include "simulator/sampling/scale_model.h"
#include "simulator/sampling/spliced_grid.h"

namespace warpsim::sampling {

class Sampler {
 public:
  explicit Sampler(Context context) : context_{std::move(context)} {}

  // For when the machine has stopped: before `launch` starts, and later. `is_read` says whether
  // anything may read what it writes. Both throw Halt.
  void decide(QueuedLaunch& launch, const Launch& what, const LaunchResult& outline, bool is_read);
  void go_on(QueuedLaunch& launch, const LaunchResult& outline);

  std::uint64_t blocks_skipped() const;

  // Makes the result of a launch that has ended into that of the whole, if it was sampled. One
  // that has not ended is only marked.
  void project(const QueuedLaunch& launch, LaunchResult& result) const;
  // The same for the profiles and the time series, once the results have all else. `queued` has an
  // entry for each of their launches, which is null if that was not timed.
  void project(Results& results, const std::vector<const QueuedLaunch*>& queued) const;

 private:
  struct Spliced {
    std::unique_ptr<Survey> survey;
    std::unique_ptr<SplicedGrid> grid;
    bool has_company = false;
  };
  struct Peeks {
    Efforts efforts;  // of those that ended
    Work work;
    bool are_long = false;  // some did not
    bool failed = false;
  };
  // The kernel, the threads of a block, its shared memory, and the most blocks for one SM.
  using Shape = std::tuple<const Kernel*, std::uint64_t, std::uint32_t, std::uint64_t>;

  bool sample_grid(QueuedLaunch& launch, const LaunchResult& outline,
                   std::unique_ptr<Survey>& survey, bool is_read);
  Peeks peek(Survey& survey) const;
  void mark_unfinished(const QueuedLaunch& launch, LaunchResult& result) const;
  void conclude(QueuedLaunch& launch, const LaunchResult& outline);
  void hold(QueuedLaunch& launch, const LaunchResult& outline, double cycles);

  Context context_;
  std::map<std::shared_ptr<const Kernel>, KernelTraits> traits_;
  std::map<Shape, LikeLaunches> runs_;
  std::map<const QueuedLaunch*, Spliced> spliced_;  // that have not ended
  std::map<const QueuedLaunch*, Projection> projections_;
  std::map<const QueuedLaunch*, Likeness> likenesses_;
  std::vector<KernelProfile> profiles_;  // of scale models, scaled
  std::uint64_t blocks_skipped_ = 0;
};

}  // namespace warpsim::sampling
