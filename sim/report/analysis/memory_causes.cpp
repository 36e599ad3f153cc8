// Causes of lost time in the way that a kernel uses memory. Each share is the part of some work
// that was needless, times how much that work mattered: by its unit's load, or by the warps' waits
// for it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "memory/packet.h"
#include "report/analysis/symptoms.h"
#include "report/text.h"

namespace warpsim {
namespace {

// A run of words that starts inside a sector takes five for four, which is not worth a finding.
constexpr double kLeastWaste = 0.25;

double excess(std::uint64_t actual, std::uint64_t ideal) {
  return static_cast<double>(actual) - static_cast<double>(ideal);
}

double global_total(const Symptoms& run, std::string_view what) {
  double total = 0;
  for (const char* access : {"load", "store", "atomic"}) {
    total += run.count(fmt::format("global.{}_{}", access, what));
  }
  return total;
}

double global_weight(const Symptoms& run) {
  return std::max({run.memory_stalls(), run.bound_share("l1") / run.used_sm_share(),
                   run.bandwidth_use("l2"), run.bandwidth_use("dram")});
}

double shared_weight(const Symptoms& run) {
  const double drain = run.count("l1.bytes") == 0 ? run.stalled({"drain"}) : 0;
  return std::max(run.stalled({"short_scoreboard", "mio_throttle"}) + drain,
                  run.bound_share("shared") / run.used_sm_share());
}

double shared_wavefronts(const Symptoms& run) {
  return run.count("shared.load_wavefronts") + run.count("shared.store_wavefronts") +
         run.count("shared.atomic_wavefronts");
}

std::vector<Culprit> awaited_loads(const Symptoms& run) {
  return run.culprits([](const Instruction&, const InstructionProfile& use) {
    return use.global_requests > 0 ? static_cast<double>(use.waited_for) : 0;
  });
}

std::vector<Culprit> heaviest_accesses(const Symptoms& run) {
  return run.culprits([](const Instruction&, const InstructionProfile& use) {
    return static_cast<double>(use.sectors);
  });
}

std::string cost_of_a_request(const char* unit, double taken, double ideal, double requests) {
  return fmt::format("{} {} a request where {} would do", three_figures(share_of(taken, requests)),
                     unit, three_figures(share_of(ideal, requests)));
}

Finding uncoalesced_access(const Symptoms& run) {
  const double sectors = global_total(run, "sectors");
  const double ideal = run.count("global.ideal_sectors");
  const double waste = share_of(sectors - ideal, sectors);
  if (waste < kLeastWaste) return {};
  const double requests = global_total(run, "requests");
  return run.blame(
      {"uncoalesced_access",
       "Uncoalesced access",
       waste * global_weight(run),
       cost_of_a_request("sectors", sectors, ideal, requests),
       "Give neighbouring lanes neighbouring addresses.",
       {}},
      [](const Instruction&, const InstructionProfile& use) {
        return excess(use.sectors, use.ideal_sectors);
      },
      [](const InstructionProfile& line) {
        return cost_of_a_request("sectors", line.sectors, line.ideal_sectors, line.global_requests);
      });
}

Finding bank_conflicts(const Symptoms& run) {
  const double conflicts =
      run.count("shared.bank_conflicts") - run.count("shared.atomic_conflicts");
  const double wavefronts = shared_wavefronts(run);
  if (conflicts <= 0) return {};
  const double requests = run.count("shared.load_requests") + run.count("shared.store_requests") +
                          run.count("shared.atomic_requests");
  return run.blame(
      {"bank_conflicts",
       "Bank conflicts",
       share_of(conflicts, wavefronts) * shared_weight(run),
       cost_of_a_request("wavefronts", wavefronts, wavefronts - conflicts, requests),
       "Pad or swizzle the shared array.",
       {}},
      [](const Instruction&, const InstructionProfile& use) {
        return use.shared_requests > 0 ? excess(use.bank_conflicts, use.atomic_conflicts) : 0;
      },
      [](const InstructionProfile& line) {
        return cost_of_a_request("wavefronts", line.wavefronts,
                                 line.wavefronts + line.atomic_conflicts - line.bank_conflicts,
                                 line.shared_requests);
      });
}

bool loads_constants(const Instruction& instruction, const InstructionProfile& use) {
  return instruction.action == Action::load && use.thread_instructions > 0 &&
         use.global_requests + use.shared_requests + use.local_sectors == 0;
}

// The constant cache serves one address at a time. Its lookups are not counted by instruction, so
// the lines are those with the most constant loads.
Finding constant_serialization(const Symptoms& run) {
  if (run.profile == nullptr || run.bounds["constant"].need == 0) return {};
  double issued = 0;
  double loads = 0;
  double operand_lookups = 0;  // a warp makes one when its operands move to another line
  std::optional<std::uint32_t> line;
  for (std::size_t index = 0; index < run.profile->instructions.size(); ++index) {
    const Instruction& instruction = run.profile->kernel->instructions[index];
    const InstructionProfile& use = run.profile->instructions[index];
    const auto executions = static_cast<double>(use.executions);
    issued += executions;
    if (loads_constants(instruction, use)) loads += executions;
    if (!instruction.constant || line == *instruction.constant / kLineBytes) continue;
    line = *instruction.constant / kLineBytes;
    operand_lookups += executions;
  }
  const double part = share_of(run.count("sm.warp_instructions"), issued);  // of the profile
  const double lookups = run.count("constant.hits") + run.count("constant.misses");
  const double each = std::min<double>(share_of(lookups - part * operand_lookups, part * loads),
                                       run.machine.warp_size);
  if (each <= 1) return {};
  return {"constant_serialization",
          "Serialised constant loads",
          (1 - 1 / each) * run.bound_share("constant") / run.used_sm_share(),
          fmt::format("the kernel's constant loads average {} addresses, served one at a time",
                      three_figures(each)),
          "Give all lanes one address, or use shared or global memory.",
          run.culprits([](const Instruction& instruction, const InstructionProfile& use) {
            return loads_constants(instruction, use) ? static_cast<double>(use.executions) : 0;
          })};
}

// Lanes of one request that share an address take turns. So do warps whose addresses are so few
// that they keep to some of the slices.
Finding contended_atomics(const Symptoms& run) {
  const double turns = run.count("l2.atomic_rounds");
  const double slices = run.key("l2.slices");
  const double lines = std::ceil(run.count("footprint.written_sectors") / kSectorsPerLine /
                                 static_cast<double>(run.metrics.launches()));
  const double used_slices = std::max(1.0, std::min(slices, lines));
  const double turn_us =
      share_of(run.count("l2.atomic_busy_cycles"), turns * run.key("l2.clock_mhz"));
  const double queued = turns / used_slices;
  const double spread = share_of(turns - run.count("global.atomic_conflicts"), slices);
  const double in_l2 = share_of(queued - spread, queued) < kLeastWaste
                           ? 0
                           : (queued - spread) * turn_us / run.time_us;
  const double in_shared =
      share_of(run.count("shared.atomic_conflicts"), shared_wavefronts(run)) * shared_weight(run);
  if (in_l2 <= 0 && in_shared <= 0) return {};

  const bool global = in_l2 >= in_shared;
  const std::string space = global ? "global" : "shared";
  const double lanes =
      1 + share_of(run.count(space + ".atomic_conflicts"), run.count(space + ".atomic_requests"));
  const auto queueing = [&](double each) {
    return global && each < 2
               ? fmt::format("all warps queue at {:g} of {:g} L2 slices", used_slices, slices)
               : fmt::format("{} lanes queue for one {} address", three_figures(each), space);
  };
  const auto requests_of = [&](const InstructionProfile& use) {
    return global ? use.global_requests : use.shared_requests;
  };
  return run.blame(
      {"contended_atomics",
       "Contended atomics",
       std::max(in_l2, in_shared),
       queueing(lanes),
       "Combine values first, or keep several copies.",
       {}},
      [&](const Instruction& instruction, const InstructionProfile& use) {
        if (instruction.action != Action::atomic || requests_of(use) == 0) return 0.0;
        return static_cast<double>(requests_of(use) + use.atomic_conflicts);
      },
      [&](const InstructionProfile& line) {
        return queueing(1 + share_of(line.atomic_conflicts, requests_of(line)));
      });
}

// Spread evenly, the same requests would still take the mean slice's time, and DRAM's.
Finding crowded_slices(const Symptoms& run) {
  const double share = run.slices.crowded - std::max(run.slices.mean, run.bandwidth_use("dram"));
  if (share < kLeastWaste || contended_atomics(run).share > share / 2) return {};
  const double slices = run.key("l2.slices");
  return {"crowded_slices",
          "Crowded L2 slices",
          share,
          fmt::format("requests queue while {} of {:g} slices are busy",
                      three_figures(run.slices.mean * slices), slices),
          "Spread the addresses, or keep data that all warps read in the SM.",
          heaviest_accesses(run)};
}

// A stream opens a row for every few requests. It is a cause when most requests open one, and the
// bus stands idle. It cannot have cost more than all those openings one after another.
Finding row_misses(const Symptoms& run) {
  constexpr double kLeastMissRate = 0.6;
  const double misses = run.count("dram.row_misses");
  const double rate = share_of(misses, misses + run.count("dram.row_hits"));
  if (rate < kLeastMissRate) return {};
  const double opening_ns =
      misses * run.key("dram.t_rcd") + run.count("dram.row_conflicts") * run.key("dram.t_rp");
  // Banks work side by side, but a channel opens rows only so often.
  const double spacing_ns =
      std::max({run.key("dram.t_rrd"), run.key("dram.t_faw") / 4,
                share_of(run.key("dram.t_ras") + run.key("dram.t_rp"),
                         run.key("dram.bank_groups") * run.key("dram.banks_per_group"))});
  const double by_rate =
      share_of(misses * spacing_ns, run.key("dram.channels")) / 1e3 / run.time_us;
  const double by_wait = std::min(
      share_of(run.count("dram.row_conflicts"), run.count("dram.requests")) * run.memory_stalls(),
      opening_ns / 1e3 / run.time_us);
  return {"row_misses",
          "DRAM row misses",
          std::min(std::max(by_rate, by_wait), 1 - run.bandwidth_use("dram")),
          fmt::format("{} of requests had to open a row", percent(rate)),
          "Use nearby addresses at nearly the same time.",
          heaviest_accesses(run)};
}

// Of a level that delivered the same data again and again.
Finding repeated_traffic(const Symptoms& run, const char* level, Finding finding) {
  const double needed = run.bounds.distinct_bytes;
  const auto movement = std::ranges::find(run.bounds.traffic, level, &Movement::level);
  const auto moved = static_cast<double>(movement->moved.value_or(0));
  const double waste = share_of(moved - needed, moved);
  if (waste < kLeastWaste || needed == 0) return {};
  finding.share = waste * run.bandwidth_use(level);
  finding.evidence = fmt::format("{} moved {} for {} of distinct data", finding.evidence,
                                 with_prefix(moved, "B"), with_prefix(needed, "B"));
  finding.culprits = heaviest_accesses(run);
  return finding;
}

Finding repeated_l2_traffic(const Symptoms& run) {
  // No tile would keep atomics in the SM.
  if (2 * kSectorBytes * run.count("global.atomic_sectors") > run.count("l2.bytes")) return {};
  return repeated_traffic(
      run, "l2",
      {"repeated_l2_traffic", "Too little reuse in the SMs", 0, "L2", "Work on larger tiles.", {}});
}

Finding repeated_dram_traffic(const Symptoms& run) {
  const bool has_l2 = run.key("l2.enabled") != 0;
  const char* advice = has_l2 ? "Work on pieces that fit L2." : "Work on larger tiles.";
  if (!has_l2 && 4 * run.machine.warp_size < kSectorBytes) {  // a warp's word is part of a sector
    advice = "Load wider vectors, and work from shared memory.";
  }
  return repeated_traffic(run, "dram",
                          {"repeated_dram_traffic",
                           has_l2 ? "Too little reuse in L2" : "Too little reuse in the SMs",
                           0,
                           "DRAM",
                           advice,
                           {}});
}

Finding local_memory(const Symptoms& run) {
  const double local = run.count("local.load_sectors") + run.count("local.store_sectors");
  if (local == 0) return {};
  const double part = local / (local + global_total(run, "sectors"));
  return {"local_memory",
          "Local memory",
          part * global_weight(run),
          fmt::format("{} of sectors are spills or threads' arrays", percent(part)),
          "Index arrays by constants, or keep fewer values.",
          run.culprits([](const Instruction&, const InstructionProfile& use) {
            return static_cast<double>(use.local_sectors);
          })};
}

// Only what the latency bound shows to be unavoidable waiting, and not queueing.
Finding memory_latency(const Symptoms& run) {
  const double waiting = run.stalled({"long_scoreboard"});
  const double exposed = run.bound_share("latency") - (1 - run.sm_headroom());
  return {"memory_latency",
          "Memory latency",
          waiting * exposed,
          fmt::format("warps wait for loads in {} of their cycles", percent(waiting)),
          "Keep more loads in flight.",
          awaited_loads(run)};
}

}  // namespace

std::vector<Diagnosis> memory_diagnoses() {
  return {uncoalesced_access,  bank_conflicts,        contended_atomics, row_misses,
          repeated_l2_traffic, repeated_dram_traffic, local_memory,      memory_latency,
          crowded_slices,      constant_serialization};
}

}  // namespace warpsim
