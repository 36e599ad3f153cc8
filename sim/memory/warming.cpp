#include "memory/warming.h"

#include "memory/fill_rules.h"

namespace warpsim {
namespace {

// What one level asks of the next.
struct Onward {
  SectorMask fill = 0;
  Address evicted = 0;
  SectorMask dirty = 0;
};

// Sectors on their way count as present.
SectorMask absent_from(const CacheLine* line, const Packet& request) {
  const SectorMask held = line != nullptr ? line->valid | line->pending : 0;
  return sectors_to_ask(request, {.valid = held});
}

// With no cache, or no way free in it, everything goes on.
Onward warm_line(SectoredCache* cache, Address key, const Packet& request) {
  const SectorMask written = modifies(request.access) ? request.sectors : 0;
  SectoredCache::Allocation allocation;
  if (cache != nullptr) {
    allocation.line = cache->touch(key, request);
    if (allocation.line == nullptr) allocation = cache->allocate(key, request);
  }
  CacheLine* const line = allocation.line;
  if (line == nullptr) {
    return {request.access == Access::write ? SectorMask{0} : request.sectors, key, written};
  }
  const SectorMask fill = absent_from(line, request);
  line->valid |= (request.sectors | fill) & ~line->pending;
  line->dirty |= written;
  return {fill, allocation.evicted, allocation.evicted_dirty};
}

// The slice from which a request's misses go on down. With joined partitions it is the line's home.
int fetching_slice(const AddressMap& map, const Packet& request, Interleave::Place home) {
  const int slice = map.slice_for(request);
  return map.owner(slice) == home.unit ? slice : home.unit;
}

Packet as_l2_takes(const CacheWarmer& caches, Packet request) {
  if (request.access == Access::atomic) request.is_ordered = true;
  if (!modifies(request.access) && request.fetch_sectors < caches.fetch_sectors) {
    request.fetch_sectors = caches.fetch_sectors;
  }
  return request;
}

void warm_below_l2(const CacheWarmer& caches, Interleave::Place home, Access access,
                   SectorMask sectors, Warmed& warmed) {
  if (sectors == 0) return;
  const Interleave::Place place =
      caches.l3.empty() ? Interleave::Place{} : caches.map.in_dram(home.unit, home.index);
  const Onward onward = warm_line(caches.l3.empty() ? nullptr : caches.l3[place.unit], place.index,
                                  {.line = place.index, .access = access, .sectors = sectors});
  warmed.dram_reads += count_sectors(onward.fill);
  warmed.dram_writes += count_sectors(onward.dirty);
}

// Returns the sectors that L2 fetched.
SectorMask warm_l2(const CacheWarmer& caches, const Packet& request, Interleave::Place home,
                   Warmed& warmed) {
  SectoredCache* const slice =
      caches.l2.empty() ? nullptr : caches.l2[fetching_slice(caches.map, request, home)];
  const Onward onward = warm_line(slice, home.index, request);
  const auto write_back = [&](Address key, SectorMask dirty) {
    warmed.l2_writebacks += count_sectors(dirty);
    warm_below_l2(caches, {home.unit, key}, Access::write, dirty, warmed);
  };
  write_back(onward.evicted, onward.dirty);
  if (onward.dirty != 0 && slice != nullptr) {
    clean_neighbours(*slice, onward.evicted, caches.write_back_lines, write_back);
  }
  return onward.fill;
}

}  // namespace

void CacheWarmer::warm(const Packet& request, Warmed& warmed) const {
  const Interleave::Place home = map.in_l2(request.line);
  Packet rest = as_l2_takes(*this, request);
  if (map.peers() > 0 && may_be_copied(rest)) {
    if (const int near = map.slice_for(rest); near != home.unit) {
      rest.sectors = warm_line(l2[near], map.key_of_copy(near, home), rest).fill;
      if (rest.sectors == 0) return;
    }
  }
  const SectorMask fill = warm_l2(*this, rest, home, warmed);
  warmed.l2_fills += count_sectors(fill);
  warm_below_l2(*this, home, Access::read, fill, warmed);
}

SectorMask CacheWarmer::absent_from_l2(const Packet& read) const {
  if (l2.empty()) return read.sectors;
  const Interleave::Place home = map.in_l2(read.line);
  return absent_from(l2[fetching_slice(map, read, home)]->find(home.index),
                     as_l2_takes(*this, read));
}

SectorMask CacheWarmer::absent_from_l3(const Packet& read) const {
  const Interleave::Place home = map.in_l2(read.line);
  const Interleave::Place place = map.in_dram(home.unit, home.index);
  return absent_from(l3[place.unit]->find(place.index), {.sectors = read.sectors});
}

void CacheWarmer::put_in_l2(const Packet& read, Warmed& pushed_out) const {
  warm_l2(*this, as_l2_takes(*this, read), map.in_l2(read.line), pushed_out);
}

void CacheWarmer::put_in_l3(const Packet& read, Warmed& pushed_out) const {
  warm_below_l2(*this, map.in_l2(read.line), Access::read, read.sectors, pushed_out);
}

}  // namespace warpsim
