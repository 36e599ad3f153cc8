// The controller of one DRAM channel: a queue of reads, a queue of writes, and a scheduler.
//
// It chooses a request just early enough to open its row while the bus is still busy, and chosen
// requests use the bus in that order. Turning the bus round is slow, so it serves one kind for a
// batch: writes wait until their queue is full or no read waits. Writes get no reply, and reads
// are never answered from the write queue.
#pragma once

#include <memory>

#include "base/param.h"
#include "memory/dram_device.h"
#include "memory/dram_mapping.h"
#include "memory/dram_queue.h"
#include "memory/dram_scheduler.h"
#include "memory/packet_links.h"
#include "observe/profile.h"

namespace warpsim {

struct DramSettings {
  Scope scope;
  Param<std::int64_t> size{scope,
                           "size",
                           kGiB,
                           Unit::bytes,
                           "Memory that a program can allocate",
                           between(kKiB, 4096 * kGiB)};
  Param<int> channels{scope, "channels", 2, Unit::none, "Independent channels", between(1, 1024)};
  Param<double> link_latency{scope,
                             "link_latency",
                             10,
                             Unit::ns,
                             "From a slice to a channel; the same coming back",
                             between(0.1, 1e4)};
  Param<double> latency{
      scope, "latency", 40, Unit::ns, "What the controller adds to every read", between(0, 1e7)};
  Param<int> read_queue{
      scope,           "read_queue", 16, Unit::requests, "Reads that a channel chooses from",
      between(1, 4096)};
  Param<int> write_queue{
      scope,           "write_queue", 16, Unit::requests, "Writes that a channel chooses from",
      between(1, 4096)};
  Param<int> batch{scope,
                   "batch",
                   8,
                   Unit::requests,
                   "Reads or writes served in a row while the other kind presses",
                   between(1, 4096)};
  DramDeviceSettings device{scope};
};

class DramChannel {
 public:
  // A read that comes on requests[i] is answered on replies[i].
  DramChannel(const DramSettings& settings, const PacketLinks& requests, PacketLinks replies);

  Time advance(Time until);
  void host_prefetch(int step, Time until) const;
  const std::vector<DramBankUse>& bank_use() const { return bank_use_; }

 private:
  void tick(Cycle now);
  Cycle next_work() const;
  bool can_admit() const;
  void admit(Cycle now);
  void refresh(Cycle now);
  bool should_write() const;
  void issue(const DramScheduler::Offer& offer, bool write, Cycle now);

  Scope scope_;
  Clock clock_;
  Time latency_;
  int batch_;
  int burst_bytes_;
  DramDevice device_;
  std::unique_ptr<DramMapping> mapping_;
  std::unique_ptr<DramScheduler> scheduler_;
  MergedLinks requests_;
  PacketLinks replies_;
  DramQueue reads_;
  DramQueue writes_;
  std::vector<DramBankUse> bank_use_;

  std::int64_t arrivals_ = 0;
  bool writing_ = false;
  std::int64_t served_in_batch_ = 0;
  Cycle next_cycle_ = 0;
  Cycle next_choice_ = kNever;
  Link<Packet>* full_link_ = nullptr;  // holds up the chosen read
  Cycle refresh_end_ = 0;              // until a request has been charged for it

  Counter bytes_read_{scope_, "bytes_read", Unit::bytes, "Data read, in whole bursts"};
  Counter bytes_written_{scope_, "bytes_written", Unit::bytes, "Data written, in whole bursts"};
  Counter requests_served_{scope_, "requests", Unit::requests, "Reads and writes of up to a line"};
  Counter row_hits_{scope_, "row_hits", Unit::requests, "Requests whose row was open"};
  Counter row_misses_{scope_, "row_misses", Unit::requests, "Requests that opened their row"};
  Counter row_conflicts_{scope_, "row_conflicts", Unit::requests,
                         "Row misses that first closed another row"};
  Counter turnarounds_{scope_, "turnarounds", Unit::events, "Changes between reading and writing"};
  Counter refresh_stalls_{scope_, "refresh_stalls", Unit::events,
                          "Refreshes that held a request up"};
};

}  // namespace warpsim
