// The terminal report's gauges: how near each resource came to its peak, and why warps waited.
#include "report/text_sections.h"
#include "report/analysis/capabilities.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

constexpr int kGaugeBar = 10;
constexpr std::size_t kGaugeLabel = 19;  // with the bound
constexpr std::size_t kGaugeNote = 39;   // what is left of the screen
constexpr double kLeastStallShare = 0.005;
constexpr double kLeastMinorShare = 0.25;  // of the time, for a resource that seldom matters

std::string gauge(std::string_view label, Figure bound_us, Figure share, std::string_view note,
                  Look look) {
  constexpr double kLeastBoundUs = 1e-4;  // less has so many digits that the label would not fit
  std::string bound = bound_us ? " " + with_prefix(*bound_us / 1e6, "s") : "";
  if (bound_us > 0 && bound_us < kLeastBoundUs) bound = " <0.1 ns";
  const std::size_t room = kGaugeLabel - bound.size();
  return fmt::format("  {:<{}}{} {} {:>6}  {}\n", shortened(label, room), room, bound,
                     bar(share.value_or(0), kGaugeBar, look), percent(share),
                     shortened(note, kGaugeNote));
}

std::string remark(std::string_view label, std::string_view text) {
  constexpr std::size_t kRemarkLabel = 9;
  if (text.empty()) return {};
  return fmt::format("  {:<{}}{}\n", label, kRemarkLabel,
                     shortened(text, kScreenColumns - kRemarkLabel - 2));
}

std::string heading(std::string_view title, Look look) {
  return "\n" + inked(title, Ink::bold, look) + "\n";
}

// Shared and constant memory cause the same two states. Operands make a few lookups in any kernel.
bool uses_constants_most(const Metrics& total) {
  const double lookups = total.timed_count("constant.hits") + total.timed_count("constant.misses");
  double others = total.timed_count("sm.load_store.instructions");
  double wavefronts = 0;
  for (const char* access : {"load", "store", "atomic"}) {
    wavefronts += total.timed_count(fmt::format("shared.{}_wavefronts", access));
    for (const char* space : {"global", "local", "shared"}) {
      others -= total.timed_count(fmt::format("{}.{}_requests", space, access));
    }
  }
  return others > 0 && lookups >= std::max(others, wavefronts);
}

// A state's own description, or fewer words where that does not fit.
std::string meaning_of(const Machine& machine, const Metrics& total, std::string_view state) {
  if (uses_constants_most(total)) {
    if (state == "short_scoreboard") return "Waiting on constants or a slow pipe";
    if (state == "mio_throttle") return "Ready, but constant loads are backed up";
  }
  if (state == "not_selected") return "Ready, but another warp was chosen";
  if (state == "wait") return "Waiting for an arithmetic result";
  if (state == "short_scoreboard") return "Waiting on shared memory or a slow pipe";
  if (state == "mio_throttle") return "Ready, but shared memory is backed up";
  if (state == "lg_throttle") return "Ready, but global memory is backed up";
  if (state == "membar") return "Waiting at a memory fence";
  if (state == "imc_miss") return "Waiting for a constant-cache miss";
  for (const CounterInfo& counter : machine.counters) {
    if (counter.name == "stalls." + std::string{state}) return shortened(counter.doc, kGaugeNote);
  }
  return {};
}

// "4.00 sectors a load, 4.00 a store", or nothing if there were no such requests.
std::string cost_of_requests(const Metrics& total, std::string_view space, std::string_view cost) {
  std::string text;
  for (const std::string_view access : {"load", "store"}) {
    const auto count = [&](std::string_view what) {
      return static_cast<double>(total.count(fmt::format("{}.{}_{}", space, access, what)));
    };
    const Figure each = ratio(count(cost), count("requests"));
    if (!each) continue;
    text += text.empty() ? fmt::format("{} {} a {}", three_figures(*each), cost, access)
                         : fmt::format(", {} a {}", three_figures(*each), access);
  }
  return text;
}

class ResourceRows {
 public:
  ResourceRows(const Machine& machine, const Metrics& total, const Bounds& bounds, Look look)
      : machine_{machine}, total_{total}, bounds_{bounds}, look_{look} {}

  std::string arithmetic() const {
    std::string text = tensor();
    const auto add = [&](const char* label, const char* resource, Figure rate, double peak) {
      if (rate.value_or(0) == 0) return;
      text += gauge(label, bounds_[resource].time_us, ratio(rate, peak),
                    rate_note(rate, peak, "FLOP/s"), look_);
    };
    add("FP32", "fp32", total_.fp32_flops_per_second(), machine_.peaks.fp32_flops);
    add("FP64", "fp64", total_.per_second("sm.fp64_flops"), machine_.peaks.fp64_flops);
    add("FP16, BF16", "fp16", total_.per_second("sm.fp16_flops"), machine_.peaks.fp16_flops);

    const Figure ipc = total_.per_cycle("sm.warp_instructions");
    const double lanes = total_.lane_utilization().value_or(0) * machine_.warp_size;
    return text + row("Issue", "issue",
                      fmt::format("IPC {}, {} an SM, {} lanes", three_figures(ipc.value_or(0)),
                                  three_figures(ratio(ipc, machine_.sm_count).value_or(0)),
                                  three_figures(lanes)));
  }

  // A level can be busy without moving many bytes, as when banks conflict.
  std::string memory() const {
    std::string text;
    for (const Traffic& traffic : total_.traffic()) {
      // Without an L1, its bound is the load/store unit's, and is shown only as the limiter.
      const bool off = traffic.level == "l1" ? setting(machine_, "l1.enabled") == 0 &&
                                                   bounds_.limiter().resource != "l1"
                                             : traffic.peak == 0 && traffic.bytes == 0;
      if (off) text += remark(traffic.title, "switched off");
      if (off || traffic.bytes == 0) continue;
      std::string note = rate_note(traffic.bytes_per_second, traffic.peak, "B/s");
      if (traffic.hit_rate) {
        note += fmt::format(", {:.0f}% {}", 100 * *traffic.hit_rate,
                            traffic.level == "dram" ? "row hits" : "hits");
      }
      // Nothing has to pass through L3, so it has no bound: this is the time of what did.
      Bound bound;
      if (traffic.level == "l3") {
        bound.time_us = 1e6 * static_cast<double>(traffic.bytes) / traffic.peak;
      } else {
        bound = bounds_[traffic.level];
      }
      text +=
          gauge(traffic.title, bound.time_us,
                std::max(ratio(traffic.bytes_per_second, traffic.peak), busy(bound)), note, look_);
    }
    return text;
  }

  // The busiest of those that have no row of their own, and latency.
  std::string others() const {
    constexpr std::array<std::pair<std::string_view, const char*>, 9> kMinor{
        {{"integer", "Integer"},
         {"imad", "Integer multiply"},
         {"sfu", "SFU"},
         {"conversion", "Conversion"},
         {"load_store", "Load/store"},
         {"control", "Branches"},
         {"constant", "Constants"},
         {"atomics", "Atomics"},
         {"dispatch", "Dispatch"}}};
    const auto& [resource, label] = *std::ranges::max_element(
        kMinor, {}, [&](const auto& minor) { return bounds_[minor.first].time_us; });
    const Bound& bound = bounds_[resource];
    std::string text;
    if (&bound == &bounds_.limiter() ||
        (busy(bound) >= kLeastMinorShare && bound.time_us > bounds_["issue"].time_us)) {
      text = row(label, resource,
                 with_commas(static_cast<std::uint64_t>(bound.need)) + " " + bound.unit);
    }
    return text + row("Latency", "latency", "Waits that resident warps cannot hide");
  }

  std::string remarks() const {
    std::string bytes;
    for (const Movement& movement : bounds_.traffic) {
      if (movement.level == "l1" || movement.moved.value_or(0) == 0) continue;
      bytes += fmt::format("{}{} {} ({} had to)", bytes.empty() ? "" : ", ",
                           movement.level == "l2" ? "L2" : "DRAM",
                           with_prefix(static_cast<double>(movement.moved.value_or(0)), "B"),
                           with_prefix(static_cast<double>(movement.needed), "B"));
    }
    const std::string global = cost_of_requests(total_, "global", "sectors");
    const std::string shared = cost_of_requests(total_, "shared", "wavefronts");
    return remark("Moved", bytes) + remark("Global", global) + remark("Banks", shared);
  }

 private:
  static std::string rate_note(Figure rate, double peak, std::string_view unit) {
    return fmt::format("{} of {}", with_prefix(rate.value_or(0), unit), with_prefix(peak, unit));
  }

  Figure busy(const Bound& bound) const { return ratio(bound.time_us, total_.time_us()); }

  std::string row(std::string_view label, std::string_view resource, std::string_view note) const {
    return gauge(label, bounds_[resource].time_us, busy(bounds_[resource]), note, look_);
  }

  // A row for each mode that was used.
  std::string tensor() const {
    constexpr std::string_view kSparse = "_sparse";
    std::string text;
    for (const TensorWork& work : total_.tensor_work()) {
      const TensorPeak& peak = *work.peak;
      const bool sparse = peak.mode.ends_with(kSparse);
      const std::string type =
          peak.mode.substr(0, peak.mode.size() - (sparse ? kSparse.size() : 0));
      text += gauge(sparse ? "Sparse" : "Tensor",
                    work.share.value_or(0) * total_.time_us().value_or(0), work.share,
                    rate_note(work.per_second, peak.operations, peak.integer ? "OP/s" : "FLOP/s") +
                        ", " + type,
                    look_);
    }
    return text;
  }

  const Machine& machine_;
  const Metrics& total_;
  const Bounds& bounds_;
  Look look_;
};

}  // namespace

std::string resources_section(const Machine& machine, const Metrics& total, const Bounds& bounds,
                              Look look) {
  const ResourceRows rows{machine, total, bounds, look};
  return heading("Resource        Bound Use of its peak", look) + rows.arithmetic() +
         rows.memory() + rows.others() + rows.remarks();
}

std::string program_section(const ProgramTime& time, Look look) {
  std::string text = heading(
      fmt::format("Where the program's {} went", with_prefix(time.us(time.cycles) / 1e6, "s")),
      look);
  for (std::size_t index = 0; index < kPhaseNames.size(); ++index) {
    const auto phase = static_cast<Phase>(index);
    if (time[phase] == 0) continue;
    std::string line =
        gauge(phase == Phase::migration ? "Pages" : kPhaseTitles[index], time.us(time[phase]),
              time.share(phase), phase_note(time, phase), look);
    text += line.erase(line.find_last_not_of(" \n") + 1) + "\n";
  }
  return text;
}

std::string stalls_section(const Machine& machine, const Metrics& total, std::size_t most,
                           Look look) {
  CountList states = total.stalls();
  std::stable_sort(states.begin(), states.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  double all = 0;
  for (const auto& state : states) all += static_cast<double>(state.second);
  if (all == 0) return {};

  std::string text = heading("Where warps spent their cycles", look);
  states.resize(std::min(states.size(), most));
  for (const auto& [state, cycles] : states) {
    const double share = static_cast<double>(cycles) / all;
    if (share >= kLeastStallShare)
      text += gauge(state, {}, share, meaning_of(machine, total, state), look);
  }
  return text;
}

}  // namespace warpsim
