// Evicts the line that has gone unused for longest.
#include "base/registry.h"
#include "memory/replacement.h"
#include "memory/replacement/way_order.h"

namespace warpsim {
namespace {

class LeastRecentlyUsed final : public Replacement {
 public:
  explicit LeastRecentlyUsed(const Context& cache) : uses_{cache} {}

  void on_hit(int set, int way, const Packet&) override { uses_.make_newest(set, way); }
  void on_insert(int set, int way, const Packet&) override { uses_.make_newest(set, way); }
  int victim(int set, std::uint64_t candidates, const Packet&) override {
    return uses_.oldest(set, candidates);
  }
  void expect(int set) const override { uses_.host_prefetch(set); }

 private:
  WayOrder uses_;
};

const Register<Replacement, LeastRecentlyUsed> kLru{"lru", "Least recently used"};

}  // namespace
}  // namespace warpsim
