// Evicts any of the few lines that have gone unused for longest. It stands for hardware that keeps
// only a few bits of age, and so still hits now and then in a loop that is a little too large.
#include "base/hash.h"
#include "base/registry.h"
#include "memory/replacement.h"
#include "memory/replacement/way_order.h"

namespace warpsim {
namespace {

class CoarseAges final : public Replacement {
 public:
  CoarseAges(const Scope& scope, const Context& cache)
      : choices_{scope,
                 "choices",
                 2,
                 Unit::lines,
                 "The oldest lines of a set, whose ages it cannot tell apart",
                 between(1, 64)},
        uses_{cache} {}

  void on_hit(int set, int way, const Packet&) override { uses_.make_newest(set, way); }
  void on_insert(int set, int way, const Packet&) override { uses_.make_newest(set, way); }
  int victim(int set, std::uint64_t candidates, const Packet&) override {
    for (auto skip = (mix(draws_++) >> 32) * choices_ >> 32;; --skip) {
      const int way = uses_.oldest(set, candidates);
      candidates &= ~(std::uint64_t{1} << way);
      if (skip == 0 || candidates == 0) return way;
    }
  }
  void expect(int set) const override { uses_.host_prefetch(set); }

 private:
  Param<int> choices_;
  WayOrder uses_;
  std::uint64_t draws_ = 0;
};

const Register<Replacement, CoarseAges> kCoarseLru{"coarse_lru",
                                                   "Any of the few least recently used"};

}  // namespace
}  // namespace warpsim
