#include "report/analysis/bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "memory/packet.h"
#include "report/analysis/capabilities.h"
#include "report/metrics.h"

namespace warpsim {
namespace {

double amount_in(const LaunchResult& launch, std::string_view counter) {
  return static_cast<double>(launch.counters.of(counter));
}

// In sectors. A launch may also find what another has prefetched.
double prefetched_in_vain(const LaunchResult& launch, const std::string& cache) {
  return std::max(0.0, amount_in(launch, cache + ".prefetch_issued") -
                           amount_in(launch, cache + ".prefetch_useful"));
}

// Divides the needs of some launches by the capabilities of a machine.
class Accountant {
 public:
  Accountant(const Machine& machine, Launches launches)
      : machine_{machine},
        launches_{std::move(launches)},
        clock_{machine.clock_mhz * 1e6},
        sm_cycles_{machine.sm_count * clock_} {}

  Bounds bounds() const {
    Bounds bounds;
    std::vector<Bound>& all = bounds.resources;
    for (const PipeName& pipe : kScalarPipes) all.push_back(pipe_bound(pipe));
    all.push_back(tensor_bound());
    all.push_back(bound({"issue", "instruction issue", sum("sm.warp_instructions"), "instructions",
                         machine_.peaks.warp_instructions}));
    all.push_back(shared_bound());
    all.push_back(constant_bound());
    all.push_back(l1_bound());
    all.push_back(l2_bound());
    all.push_back(dram_bound());
    all.push_back(atomics_bound());
    all.push_back(dispatch_bound());
    all.push_back(latency_bound());
    // The footprint misses what L1 prefetched before it was read.
    bounds.distinct_bytes =
        kSectorBytes * (sum("footprint.read_sectors") + sum("l1.prefetch_useful") +
                        sum("footprint.written_sectors"));
    bounds.traffic = traffic(bounds.distinct_bytes, bounds["dram"].need);
    return bounds;
  }

 private:
  double key(std::string_view name) const { return setting(machine_, name); }

  double sum(std::string_view counter) const {
    double total = 0;
    for (const LaunchResult* launch : launches_) total += amount_in(*launch, counter);
    return total;
  }

  // Launches of different streams may overlap and use the same data, so only one stream's add up.
  template <typename Need>
  double busiest_stream(Need need) const {
    std::map<int, double> streams;
    double most = 0;
    for (const LaunchResult* launch : launches_) {
      most = std::max(most, streams[launch->stream] += need(*launch));
    }
    return most;
  }

  bool has_timed_streams() const {
    const auto differs = [&](const auto* launch) { return launch->stream != launches_[0]->stream; };
    return std::ranges::any_of(launches_, differs) &&
           std::ranges::all_of(launches_, &LaunchResult::timed);
  }

  // A timed run knows when each launch started. From then it meets its need at `per_second` at
  // best, and only what falls in the same cycles as another's can be shared.
  template <typename Need>
  double unshared(Need need, double per_second) const {
    if (!has_timed_streams() || !(per_second > 0)) return busiest_stream(need);
    const double per_cycle = per_second / clock_;
    Launches by_start = launches_;
    std::ranges::stable_sort(by_start, {}, &LaunchResult::start);
    double total = 0;
    double reached = 0;
    for (const LaunchResult* launch : by_start) {
      const auto start = static_cast<double>(launch->start);
      total += std::max(0.0, need(*launch) - std::max(0.0, reached - start) * per_cycle);
      reached = std::max(reached, start + need(*launch) / per_cycle);
    }
    return std::max(std::floor(total), busiest_stream(need));
  }

  // A unit's last piece of work may hold it for `last_cycles`, and a launch need not wait for that.
  // Its way from the dispatcher and back usually lasts longer.
  Bound bound(Bound given, double last_cycles = 0) const {
    const double unawaited = std::max(0.0, last_cycles - 1 - 2 * key("dispatch.latency"));
    const double seconds = ratio(given.need, given.capability).value_or(0) -
                           unawaited * static_cast<double>(launches_.size()) / clock_;
    given.time_us = 1e6 * std::max(0.0, seconds);
    return given;
  }

  Bound pipe_bound(const PipeName& pipe) const {
    const double interval = pipe_interval(machine_, pipe.key);
    return bound({std::string{pipe.key}, std::string{pipe.title},
                  sum(fmt::format("sm.{}.instructions", pipe.key)), "instructions",
                  machine_.peaks.warp_instructions / interval},
                 interval);
  }

  // The modes take turns, so the capability is that of their mixture.
  Bound tensor_bound() const {
    double operations = 0;
    double seconds = 0;
    for (const TensorPeak& peak : machine_.peaks.tensor) {
      const double need = sum("sm.tensor.operations." + peak.mode);
      operations += need;
      seconds += ratio(need, peak.operations).value_or(0);
    }
    return bound({"tensor", "the tensor cores", operations, "operations",
                  ratio(operations, seconds).value_or(0)});
  }

  // However little an access moves, it holds the SM's load/store unit for a least time.
  Bound or_by_requests(const Bound& by_size, double requests) const {
    const double interval = std::max(1.0, key("sm.load_store.unit_interval"));
    const Bound by_number = bound(
        {by_size.resource, by_size.title, requests, "requests", sm_cycles_ / interval}, interval);
    return by_number.time_us > by_size.time_us ? by_number : by_size;
  }

  Bound shared_bound() const {
    const double writes = sum("shared.store_requests") + sum("shared.atomic_requests");
    const double write_passes = sum("shared.store_wavefronts") + sum("shared.atomic_wavefronts");
    // Nothing waits for a store. At worst, each lane's eight words take a pass each.
    const double most_passes =
        machine_.warp_size * std::max(1.0, 8 / std::max(1.0, key("shared.banks")));
    const double longest = std::min(most_passes, write_passes - writes + 1);
    return or_by_requests(
        bound({"shared", "shared memory", sum("shared.load_wavefronts") + write_passes,
               "wavefronts", sm_cycles_},
              longest),
        sum("shared.load_requests") + writes);
  }

  // A load looks up one address a cycle. An instruction may also look up an operand, for nothing.
  Bound constant_bound() const {
    const double addresses =
        sum("constant.hits") + sum("constant.misses") - sum("sm.warp_instructions");
    return bound(
        {"constant", "the constant cache", std::max(0.0, addresses), "addresses", sm_cycles_});
  }

  Bound l1_bound() const {
    return or_by_requests(
        bound({"l1", "L1 bandwidth", sum("l1.bytes"), "bytes", machine_.peaks.l1_bytes}),
        sum("global.load_requests") + sum("global.store_requests") + sum("global.atomic_requests") +
            sum("local.load_requests") + sum("local.store_requests"));
  }

  // L1 starts empty, and writes through. What goes to the host's memory passes L2 by.
  Bound l2_bound() const {
    const auto sectors_of = [](const LaunchResult& launch) {
      const double to_host = amount_in(launch, "host.bytes_written") / kSectorBytes;
      return std::max(0.0, amount_in(launch, "global.store_sectors") - to_host) +
             amount_in(launch, "local.store_sectors") +
             std::max(amount_in(launch, "footprint.read_sectors"),
                      amount_in(launch, "global.atomic_sectors") - to_host);
    };
    const double peak = machine_.peaks.l2_bytes;
    const double sectors = unshared(sectors_of, peak / kSectorBytes);
    // A reply leaves as its request's turn begins. An atomic's line moves both ways.
    const double longest_turn = ratio(2 * kLineBytes * key("l2.slices") * clock_, peak).value_or(0);
    return bound({"l2", "L2 bandwidth", peak > 0 ? sectors * kSectorBytes : 0, "bytes", peak},
                 longest_turn);
  }

  // Written data may still be in a cache at the end, or on its way: on a link or in a channel's
  // queue.
  double unwritten_bytes() const {
    const double channels = key("dram.channels");
    const double lines_on_link =
        2e-9 * key("dram.link_latency") *
        ratio(machine_.peaks.dram_bytes / kSectorBytes, channels).value_or(0);
    constexpr double kLinesAtItsEnds = 5;
    // A slice has links to its share of the channels, in every partition if they are private.
    const double links_to_l3 =
        key("l3.enabled") * (channels * key("l2.partitions") + key("l2.slices"));
    const double lines_to_l3 = 2e-3 * key("dram.link_latency") * key("l2.clock_mhz");
    return l2_bytes(machine_) + l3_bytes(machine_) +
           kLineBytes * links_to_l3 * (lines_to_l3 + kLinesAtItsEnds) +
           kLineBytes * (channels * key("dram.write_queue") +
                         (channels + key("l2.slices")) * (lines_on_link + kLinesAtItsEnds));
  }

  // What earlier launches left in L2 helps only if it is what this one reads. Fetches that it did
  // not wait for are left out.
  static double bytes_not_found_in_l2(const LaunchResult& launch) {
    const double awaited = amount_in(launch, "l2.sector_misses") +
                           amount_in(launch, "l2.prefetch_useful") +
                           amount_in(launch, "global.atomic_sectors");
    const double in_vain = prefetched_in_vain(launch, "l1") + prefetched_in_vain(launch, "l2");
    return std::min(kSectorBytes * awaited,
                    std::max(0.0, amount_in(launch, "dram.bytes_read") - kSectorBytes * in_vain));
  }

  Bound dram_bound() const {
    const double unwritten = unwritten_bytes();
    const auto read = [](const LaunchResult& launch) {
      // The footprint misses what L1 prefetched before it was read, though several SMs may have.
      const double seen = kSectorBytes * amount_in(launch, "footprint.input_sectors");
      const double prefetched = kSectorBytes * amount_in(launch, "l1.prefetch_useful");
      return std::max(seen, std::min(seen + prefetched, amount_in(launch, "dram.bytes_read")));
    };
    const auto fetched = [&](const LaunchResult& launch) {
      return std::min(read(launch), bytes_not_found_in_l2(launch));
    };
    const auto written_back = [&](const LaunchResult& launch) {
      const double written = kSectorBytes * amount_in(launch, "footprint.written_sectors");
      return std::floor(std::max(0.0, written - unwritten));
    };
    const auto bytes_of = [&](const LaunchResult& launch) {
      return std::max(read(launch) - static_cast<double>(launch.l2_bytes_at_start),
                      fetched(launch)) +
             written_back(launch);
    };
    double bytes = unshared(bytes_of, machine_.peaks.dram_bytes);
    if (has_timed_streams()) {  // what each launch fetched for itself was not shared
      double all_fetched = 0;
      for (const LaunchResult* launch : launches_) all_fetched += fetched(*launch);
      bytes = std::max(bytes, all_fetched + busiest_stream(written_back));
    }
    return bound({"dram", "DRAM bandwidth", bytes, "bytes", machine_.peaks.dram_bytes});
  }

  Bound atomics_bound() const {
    double turns = sum("global.atomic_requests") + sum("global.atomic_conflicts");
    if (sum("host.bytes_written") > 0) turns = std::min(turns, sum("l2.atomic_rounds"));
    const double rate = key("l2.slices") * key("l2.clock_mhz") * 1e6;
    return bound({"atomics", "L2's atomic units", turns, "turns",
                  ratio(rate, key("l2.atomic_cycles")).value_or(0)});
  }

  // The first block of a launch need not wait for its turn.
  Bound dispatch_bound() const {
    double blocks = 0;
    for (const LaunchResult* launch : launches_) {
      blocks += std::max(0.0, amount_in(*launch, "sm.blocks") - 1);
    }
    return bound({"dispatch", "the rate of starting blocks", blocks, "blocks",
                  key("dispatch.rate") * clock_});
  }

  Bound latency_bound() const {
    const auto chain_of = [&](const LaunchResult& launch) {
      const double places = std::max(1, machine_.sm_count * launch.occupancy.blocks_per_sm);
      return std::max(static_cast<double>(launch.chains.longest),
                      static_cast<double>(launch.chains.sum) / places);
    };
    return bound({"latency", "latency", unshared(chain_of, clock_), "cycles", clock_});
  }

  std::vector<Movement> traffic(double distinct, double dram_need) const {
    const bool timed = std::ranges::all_of(launches_, &LaunchResult::timed);
    // Less than the distinct sectors can move: a reduction's goes only one way.
    const auto level = [](const char* name, double needed, double moved, bool known) {
      if (!known) return Movement{name, static_cast<std::uint64_t>(needed), std::nullopt};
      return Movement{name, static_cast<std::uint64_t>(std::min(needed, moved)),
                      static_cast<std::uint64_t>(moved)};
    };
    return {level("l1", distinct, sum("l1.bytes"), true),
            level("l2", machine_.peaks.l2_bytes > 0 ? distinct : 0, sum("l2.bytes"), timed),
            level("dram", dram_need, sum("dram.bytes_read") + sum("dram.bytes_written"), timed)};
  }

  const Machine& machine_;
  Launches launches_;
  double clock_;      // cycles a second
  double sm_cycles_;  // a second, of all SMs together
};

}  // namespace

const Bound& Bounds::limiter() const {
  return *std::ranges::max_element(resources, {}, &Bound::time_us);
}

const Bound& Bounds::operator[](std::string_view resource) const {
  return resources.at(std::ranges::find(resources, resource, &Bound::resource) - resources.begin());
}

std::vector<const Bound*> Bounds::largest_first() const {
  std::vector<const Bound*> sorted;
  for (const Bound& bound : resources) {
    if (bound.time_us > 0) sorted.push_back(&bound);
  }
  std::ranges::stable_sort(sorted, std::greater{}, &Bound::time_us);
  return sorted;
}

Launches all_launches(const Results& results) {
  Launches launches;
  launches.reserve(results.launches.size());
  for (const LaunchResult& launch : results.launches) launches.push_back(&launch);
  return launches;
}

std::optional<Bounds> bounds_of(const Machine& machine, const Launches& launches) {
  Launches counted = launches;
  std::erase_if(counted,
                [](const auto* launch) { return !launch->timed && !launch->needs_counted; });
  if (counted.empty()) return std::nullopt;
  Bounds bounds = Accountant{machine, counted}.bounds();

  // Needs are counted at issue, so a launch that was cut short has some that it had yet to meet.
  // Those of a sampled one are estimates.
  if (std::ranges::any_of(
          counted, [](const auto* launch) { return !launch->complete || launch->sampled; })) {
    if (const Figure elapsed = Metrics{machine, counted}.time_us()) {
      for (Bound& bound : bounds.resources) bound.time_us = std::min(bound.time_us, *elapsed);
    }
  }
  return bounds;
}

}  // namespace warpsim
