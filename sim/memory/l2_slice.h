// One slice of the L2 cache: sectored, write-back and write-allocate, with an atomic unit.
//
// It takes requests in order, and one that cannot go on blocks those behind it. A request takes
// effect when it is taken; only its reply waits for missing sectors. A sector that a write covers
// wholly is not read first. Byte masks and compression are left out.
#pragma once

#include "base/param.h"
#include "base/ring.h"
#include "memory/address_map.h"
#include "memory/atomic_unit.h"
#include "memory/cache_advisers.h"
#include "memory/cache_watch.h"
#include "memory/data_path.h"
#include "memory/l2_settings.h"
#include "memory/misses.h"
#include "memory/packet_links.h"
#include "memory/sectored_cache.h"

namespace warpsim {

class L2Slice {
 public:
  struct PeerLinks {
    Link<Packet>* asks;  // this slice's requests, and their replies
    Link<Packet>* hears;
    Link<Packet>* is_asked;  // the peer's
    Link<Packet>* answers;
  };
  struct Links {
    Link<Packet>* requests = nullptr;
    Link<Packet>* replies = nullptr;
    PacketLinks to_dram;  // one for each of the slice's channels, in order; or to their L3
    PacketLinks from_dram;
    std::vector<PeerLinks> peers = {};
  };

  L2Slice(const L2Settings& settings, const AddressMap& map, int index, const Links& links);

  Time advance(Time until);
  void host_prefetch(int step, Time until) const;
  std::int64_t bytes() const { return cache_.bytes(); }
  SectoredCache& tags() { return cache_; }  // for a CacheWarmer
  void watch(const Audience& everyone) {
    watch_ = CacheWatch::make(everyone, CacheLevel::l2, scope_.core_clock());
  }

 private:
  struct DramAccess {
    Link<Packet>* link;
    Packet packet;
  };

  struct Peers {
    // Their requests go before an SM's, but not for ever: that SM may hold the lock they spin on.
    static constexpr int kMostOvertakings = 4096;

    MergedLinks requests;
    MergedLinks replies;
    Misses misses;                              // of copies
    bool stalled = false;                       // the first of `requests`
    Link<Packet>* full_reply_link = nullptr;    // if that is why
    Link<Packet>* full_request_link = nullptr;  // if an SM's request is stalled on a peer
    std::int64_t overtakings = 0;               // of the SM's request that is first in line
  };

  void finish_misses(Cycle now);
  Cycle next_work() const;

  // `take` is one of the functions that return a stall.
  template <typename Take>
  void take_request(Cycle now, Take take) {
    const Time time = clock_.time_of(now);
    const Packet& request = links_.requests->front();
    if (stall_ != nullptr) stall_->add(request.launch, now - stalled_since_);
    stalled_since_ = now;
    stall_ = links_.replies->can_send(time) ? take(request) : &reply_stalls_;
    if (stall_ != nullptr) return;
    requests_.add(request.launch);
    links_.requests->pop(time);
    send_to_dram(time);
  }

  // These return the counter of what holds the request up, or null once it is taken.
  Counter* serve(const Packet& request, Link<Packet>& replies, Cycle now);  // at the line's home
  Counter* look_up(const Packet& request, Link<Packet>& replies, Cycle now);
  Counter* go_past(const Packet& request, Link<Packet>& replies, Cycle now);
  Counter* pass_through(const Packet& request, Link<Packet>& replies, Cycle now);

  // In l2_peers.cpp.
  Time advance_with_peers(Cycle end);
  Cycle next_work_with_peers() const;
  void take_reply_of_peer(Time now);
  void take_request_of_sm(Cycle now);
  void take_request_of_peer(Cycle now);
  Counter* route(const Packet& request, Cycle now);
  Counter* read_copy(const Packet& request, Address key, Link<Packet>& to_home, Cycle now);

  // Not so a peer's fill of its copy: the SM's read has been counted there.
  bool is_for_sm(const Packet& request, const Link<Packet>& replies) const {
    return &replies == links_.replies || !may_be_copied(request);
  }
  void count_read(const Packet& request, SectorMask missing, bool for_sm, Cycle now);
  void occupy(const Packet& request, bool for_sm, Cycle now);

  void prefetch_after(const Packet& read, Address key, const CacheLine* line, CacheLine found,
                      Cycle now);
  void note_allocation(const Packet& request, const SectoredCache::Allocation& allocation,
                       Cycle now);
  void fill_and_write_back(Address key, CacheLine& line, SectorMask sectors,
                           const SectoredCache::Allocation& allocation, const Packet& cause);

  void reply(const Packet& request, Link<Packet>& replies, Cycle now);
  void read_dram(Address key, SectorMask sectors, std::uint16_t mshr, const Packet& cause);
  void write_dram(Address key, SectorMask sectors, const Packet& cause);
  Packet& address_dram(Address key, const Packet& cause);
  void send_to_dram(Time now);

  Scope scope_;
  bool enabled_;
  int index_;
  int first_channel_;
  AddressMap map_;
  Clock clock_;
  Time latency_;
  AtomicUnit atomic_unit_;
  bool merges_writes_;
  std::uint8_t fetch_sectors_;
  int write_back_lines_;
  DataPath data_path_;
  Links links_;
  MergedLinks fills_;
  SectoredCache cache_;
  Misses misses_;
  Ring<DramAccess> outbox_{1 + write_back_lines_};  // one request's read and write-backs
  std::unique_ptr<CacheWatch> watch_;               // null if nobody watches
  std::unique_ptr<CacheAdvisers> advisers_;         // null if nothing bypasses or prefetches
  std::unique_ptr<Peers> peers_;                    // null if there are none

  Cycle next_cycle_ = 0;
  Cycle free_ = 0;  // when the next request can be taken
  Counter* stall_ = nullptr;
  Cycle stalled_since_ = 0;

  Counter requests_{scope_, "requests", Unit::requests, "Requests of every kind that slices took"};
  Counter hits_{scope_, "sector_hits", Unit::sectors, "Sectors of data read that were present"};
  Counter sector_misses_{scope_, "sector_misses", Unit::sectors,
                         "Sectors of data read that were absent or still being filled"};
  Counter written_{scope_, "sector_writes", Unit::sectors,
                   "Sectors that stores and atomics changed"};
  Counter bytes_{scope_, "bytes", Unit::bytes, "Data exchanged with the SMs"};
  Counter atomic_rounds_{scope_, "atomic_rounds", Unit::operations,
                         "Turns of the atomic units; lanes that share an address take one each"};
  Counter atomic_busy_{scope_, "atomic_busy_cycles", Unit::cycles,
                       "L2 cycles for which atomics held a slice"};
  Counter fetched_{scope_, "fill_sectors", Unit::sectors, "Sectors asked of L3 or DRAM"};
  Counter written_back_{scope_, "writeback_sectors", Unit::sectors, "Sectors sent to L3 or DRAM"};
  Counter far_sectors_{scope_, "far_sectors", Unit::sectors,
                       "Sectors that crossed between partitions"};
  Counter far_hits_{scope_, "far_hits", Unit::sectors,
                    "Sectors of data that missed in their SM's partition and were present at home"};
  Counter mshr_stalls_{
      scope_, "mshr_stall_cycles", Unit::cycles,
      "L2 cycles in which a slice could track no more misses, in all or in one set"};
  Counter dram_stalls_{scope_, "dram_stall_cycles", Unit::cycles,
                       "L2 cycles in which a slice waited for room on a link to DRAM"};
  Counter far_stalls_{scope_, "far_stall_cycles", Unit::cycles,
                      "L2 cycles in which a slice waited for room on a link to another partition"};
  Counter reply_stalls_{scope_, "reply_stall_cycles", Unit::cycles,
                        "L2 cycles in which a slice waited for room in the crossbar"};
};

}  // namespace warpsim
