// The tags of a set-associative cache whose lines are filled sector by sector. L1 and L2 add their
// own queues and timing.
#pragma once

#include <cstdint>
#include <memory>

#include "base/host_cache.h"
#include "base/param.h"
#include "base/zero_pages.h"
#include "memory/interleave.h"
#include "memory/packet.h"
#include "memory/replacement.h"
#include "memory/way_bytes.h"

namespace warpsim {

struct CacheLine {
  SectorMask valid = 0;
  SectorMask dirty = 0;
  SectorMask pending = 0;  // being filled; such a line is never evicted
  std::uint16_t miss = 0;  // the owner's: which of its MSHRs tracks the fill
};

class SectoredCache {
 public:
  struct Allocation {
    CacheLine* line = nullptr;  // empty; null if every way of the set is being filled
    Address evicted = 0;        // the key that was there
    SectorMask evicted_valid = 0;
    SectorMask evicted_dirty = 0;
  };

  // Declares `ways`, `hashed` and `replacement` in `scope`. `bytes` rounds down to whole sets, and
  // may leave none: then nothing may be looked up.
  SectoredCache(const Scope& scope, std::int64_t bytes, int default_ways,
                Interleave::Scramble scramble = Interleave::Scramble::hash);

  // For a cache in slices, which are chosen in the same way as its sets.
  static bool declare_hashed(const Scope& scope);

  std::int64_t bytes() const { return std::int64_t{sets_} * ways_ * kLineBytes; }
  int ways() const { return ways_; }

  // A key is a line's number among the lines that this cache serves. A line that is returned
  // may be changed until the next allocation, and for as long as it is being filled.
  CacheLine* find(Address key);                             // null if absent
  CacheLine* touch(Address key, const Packet& request);     // find, and tell the policy of a hit
  Allocation allocate(Address key, const Packet& request);  // for a key that is absent

  // For the host's caches: what a lookup reads first, and then the tags that it may go on to.
  void host_prefetch_set(Address key) const;
  void host_prefetch_tags(Address key) const;

  // Drops all valid sectors. Fills in flight keep their lines.
  void invalidate();

  // Empties the cache, and uses no more than `bytes` of its first size. No fill may be in flight.
  void resize(std::int64_t bytes);

 private:
  struct Way {
    Address key;
    CacheLine line;
  };
  static constexpr int kAbsent = -1;

  int sets_in(std::int64_t bytes) const;
  int way_of(int set, Address key) const;
  CacheLine* hand_out(int set, int way);
  std::uint64_t ways_that_may_go(int set);

  // A set lies together if it fits one of the host's cache lines. Otherwise neighbouring sets do,
  // so that a stream touches few of them.
  bool sets_are_small() const { return ways_ * sizeof(Way) <= kHostLineBytes; }
  Way& tag(std::size_t set, std::size_t way) const {
    return tags_[sets_are_small() ? set * ways_ + way : way * most_sets_ + set];
  }

  Param<int> ways_;
  bool hashed_;
  Interleave::Scramble scramble_;
  int most_sets_;
  int sets_;
  Interleave index_;
  ZeroArray<Way> tags_;
  WayBytes digests_;  // of each way's key, so that few tags are read
  std::unique_ptr<Replacement> replacement_;
  bool used_ = false;
};

}  // namespace warpsim
