// An SM's L1 data cache: sectored, write-through, with MSHRs, in the space that shared memory
// leaves.
//
// Only the missing sectors are fetched. A global store allocates nothing; a local one keeps the
// sectors that it writes whole. Ordered accesses and atomics go past to L2. It is not coherent:
// launches, fences and acquires invalidate it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/link.h"
#include "memory/cache_advisers.h"
#include "memory/cache_watch.h"
#include "memory/sectored_cache.h"
#include "sm/growing_pool.h"
#include "sm/tlb.h"

namespace warpsim {

class L1Cache {
 public:
  using Waiter = std::uint32_t;  // the caller's name for a request that waits for L2

  enum class Outcome {
    done,     // a hit, or a store on its way
    waiting,  // on_reply() will return the waiter
    refused,  // no MSHR or no credit: try again
  };
  enum class Use { cached, local, bypass };

  L1Cache(const Scope& root, std::int64_t bytes, Link<Packet>& to_l2, int sm = 0);

  Outcome access(const Packet& request, Use use, Waiter waiter, Time now);

  // For a reply other than a plain store's. The waiters that now have all their sectors.
  const std::vector<Waiter>& on_reply(const Packet& reply);

  // For the host's caches. The second returns the first waiter, if there is one.
  void host_prefetch_mshr(const Packet& reply) const;
  const Waiter* host_prefetch_fill(const Packet& reply) const;
  void host_prefetch_set(Address line) const;
  void host_prefetch_free_mshrs(int step, std::size_t count) const;

  void invalidate() { tags_.invalidate(); }
  void set_carve_out(std::int64_t bytes);  // only prefetches may be in flight
  Cycle latency() const { return latency_; }
  void watch(const Audience& everyone) {
    watch_ = CacheWatch::make(everyone, CacheLevel::l1, scope_.core_clock());
  }

  // Whether the last refusal was for a credit. If not, only a reply can end it.
  bool lacks_credit() const { return lacks_credit_; }

  static bool is_plain_store(const Packet& packet) {
    return packet.access == Access::write && packet.tag == kNoMshr;
  }

 private:
  static constexpr std::uint16_t kNoMshr = 0xffff;

  struct alignas(64) Mshr {
    struct Entry {
      Waiter waiter = 0;
      SectorMask sectors = 0;  // that it still lacks
    };

    int waiters() const { return (first.sectors != 0 ? 1 : 0) + static_cast<int>(later.size()); }
    void add(const Entry& entry) { (waiters() == 0 ? first : later.emplace_back()) = entry; }

    CacheLine* filling = nullptr;  // null if the reply goes past the cache
    SectorMask asked = 0;          // of L2, and not back yet
    Entry first;                   // mostly the only one
    std::vector<Entry> later;
  };

  Outcome read(const Packet& request, Waiter waiter, Time now);
  Outcome write(const Packet& request, Use use, Time now);
  Outcome bypass(const Packet& request, Waiter waiter, Time now);
  void prefetch_after(const Packet& read, const CacheLine* line, CacheLine found, Time now);
  CacheLine* allocate(const Packet& request, Time now);
  bool can_send(bool needs_mshr, Time now);
  std::uint16_t open_mshr(CacheLine* filling);
  void send(Packet request, std::uint16_t mshr, SectorMask sectors, Time now);

  Scope scope_;
  Param<bool> enabled_{scope_, "enabled", true, Unit::none,
                       "If false, every access goes to L2; shared memory stays"};
  Param<Cycle> latency_{
      scope_,
      "latency",
      20,
      Unit::cycles,
      "From a load that hits until its result can be used; a miss adds this to its trip",
      between(1, 1e6)};
  Param<std::int64_t> reserved_{scope_,
                                "reserved",
                                0,
                                Unit::bytes,
                                "The part of l1.size, besides shared memory, that keeps no lines",
                                between(0, kGiB)};
  Param<int> mshr_count_{
      scope_,           "mshrs", 32, Unit::entries, "Lines that an SM can wait for at once",
      between(1, 16384)};
  Param<int> mshr_merges_{
      scope_,          "mshr_merges", 32, Unit::requests, "Requests that can wait for one line",
      between(1, 4096)};
  Counter hits_{scope_, "sector_hits", Unit::sectors, "Sectors read that were present"};
  Counter misses_{scope_, "sector_misses", Unit::sectors,
                  "Sectors read that were absent or being filled"};
  Counter merges_{scope_, "sector_merges", Unit::sectors,
                  "Those misses that joined a fill in flight, and so did not reach L2"};
  Counter bypasses_{
      scope_, "sector_bypasses", Unit::sectors,
      "Sectors read from L2 and not kept: ordered, marked .cg, by policy, or with no L1"};
  Counter bytes_{scope_, "bytes", Unit::bytes,
                 "Whole sectors exchanged with the core, by any global or local access"};

  std::int64_t size_;
  std::int64_t carve_out_ = -1;
  SectoredCache tags_;
  bool caches_;
  Link<Packet>& to_l2_;
  Tlb tlb_{scope_.root()};
  GrowingPool<Mshr, std::uint16_t> mshrs_;  // up to mshr_count_
  std::vector<Waiter> served_;
  bool lacks_credit_ = false;
  std::unique_ptr<CacheWatch> watch_;        // null if nobody watches
  std::unique_ptr<CacheAdvisers> advisers_;  // null if nothing bypasses or prefetches
  Clock clock_;
};

}  // namespace warpsim
