#include "memory/sectored_cache.h"

#include <algorithm>
#include <bit>

#include "base/registry.h"

namespace warpsim {
namespace {

// A way's digest is 0 if it is empty, else 1 to 127. The top bit says that the owner has had the
// line since it was last seen to have no fill in flight.
constexpr std::uint8_t kEmptyWay = 0;
constexpr std::uint8_t kDigestBits = 0x7f;
constexpr std::uint8_t kHandedOut = 0x80;

std::uint8_t digest_of(Address key) {
  return static_cast<std::uint8_t>(std::max<Address>((key * 0x9e3779b97f4a7c15) >> 57, 1));
}

}  // namespace

SectoredCache::SectoredCache(const Scope& scope, std::int64_t bytes, int default_ways,
                             Interleave::Scramble scramble)
    : ways_{scope, "ways", default_ways, Unit::lines, "Lines in each set", between(1, 64)},
      hashed_{declare_hashed(scope)},
      scramble_{scramble},
      most_sets_{sets_in(bytes)},
      sets_{most_sets_},
      index_{std::max(sets_, 1), hashed_, scramble_},
      tags_{static_cast<std::size_t>(most_sets_) * ways_},
      digests_{most_sets_, ways_},
      replacement_{make_policy<Replacement>(scope, "replacement", "lru",
                                            "Which line a full set gives up",
                                            {std::max(sets_, 1), ways_})} {}

bool SectoredCache::declare_hashed(const Scope& scope) {
  return Param<bool>{scope, "hashed", false, Unit::none, "Hash addresses, so that strides spread"};
}

int SectoredCache::sets_in(std::int64_t bytes) const {
  return static_cast<int>(std::max<std::int64_t>(bytes, 0) / kLineBytes / ways_);
}

int SectoredCache::way_of(int set, Address key) const {
  for (auto ways = digests_.matching(set, digest_of(key), kDigestBits); ways != 0;
       ways &= ways - 1) {
    const int way = std::countr_zero(ways);
    if (tag(set, way).key == key) return way;
  }
  return kAbsent;
}

CacheLine* SectoredCache::hand_out(int set, int way) {
  // A needless store of one byte would hold up the host's next load of the whole set.
  const std::uint8_t digest = digests_.get(set, way);
  if ((digest & kHandedOut) == 0) digests_.put(set, way, digest | kHandedOut);
  return &tag(set, way).line;
}

std::uint64_t SectoredCache::ways_that_may_go(int set) {
  std::uint64_t candidates = digests_.all_ways();
  for (auto ways = digests_.matching(set, kHandedOut, kHandedOut); ways != 0; ways &= ways - 1) {
    const int way = std::countr_zero(ways);
    if (tag(set, way).line.pending == 0) {
      digests_.put(set, way, digests_.get(set, way) & kDigestBits);
    } else {
      candidates &= ~(std::uint64_t{1} << way);
    }
  }
  return candidates;
}

[[gnu::flatten]] CacheLine* SectoredCache::find(Address key) {
  const int set = index_.place(key).unit;
  const int way = way_of(set, key);
  return way == kAbsent ? nullptr : hand_out(set, way);
}

[[gnu::flatten]] CacheLine* SectoredCache::touch(Address key, const Packet& request) {
  const int set = index_.place(key).unit;
  const int way = way_of(set, key);
  if (way == kAbsent) return nullptr;
  replacement_->on_hit(set, way, request);
  return hand_out(set, way);
}

SectoredCache::Allocation SectoredCache::allocate(Address key, const Packet& request) {
  const int set = index_.place(key).unit;
  Allocation allocation;
  int way = 0;
  if (const std::uint64_t empty = digests_.matching(set, kEmptyWay); empty != 0) {
    way = std::countr_zero(empty);
  } else {
    const std::uint64_t candidates = ways_that_may_go(set);
    if (candidates == 0) return {};
    way = replacement_->victim(set, candidates, request);
    const Way& old = tag(set, way);
    allocation = {nullptr, old.key, old.line.valid, old.line.dirty};
  }
  tag(set, way) = {key, {}};
  digests_.put(set, way, digest_of(key) | kHandedOut);
  replacement_->on_insert(set, way, request);
  used_ = true;
  allocation.line = &tag(set, way).line;
  return allocation;
}

void SectoredCache::host_prefetch_set(Address key) const {
  const int set = index_.place(key).unit;
  host_prefetch_line(digests_.words(set).data());
  if (sets_are_small()) host_prefetch_line(&tag(set, 0));
  replacement_->expect(set);
}

void SectoredCache::host_prefetch_tags(Address key) const {
  const int set = index_.place(key).unit;
  std::uint64_t ways = digests_.matching(set, digest_of(key), kDigestBits);
  if (ways == 0) {
    const std::uint64_t empty = digests_.matching(set, kEmptyWay);
    ways = empty != 0 ? empty & -empty : digests_.matching(set, kHandedOut, kHandedOut);
  }
  for (const int way : Bits{ways}) host_prefetch_line(&tag(set, way));
}

void SectoredCache::invalidate() {
  if (!used_) return;
  used_ = false;
  for (int set = 0; set < sets_; ++set) {
    for (const int way : Bits{digests_.all_ways() & ~digests_.matching(set, kEmptyWay)}) {
      CacheLine& line = tag(set, way).line;
      line.valid = 0;
      line.dirty = 0;
      if (line.pending == 0) {
        digests_.put(set, way, kEmptyWay);
      } else {
        used_ = true;
      }
    }
  }
}

void SectoredCache::resize(std::int64_t bytes) {
  invalidate();
  sets_ = std::min(sets_in(bytes), most_sets_);
  index_ = Interleave{std::max(sets_, 1), hashed_, scramble_};
}

}  // namespace warpsim
