// Properties of the whole model: it is exact, its books balance, and nothing in it is dead.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "simulator/books.h"

namespace warpsim {
namespace {

const Words kCramped{"sm.count=2",           "l1.size=8 KiB",       "shared.size=8 KiB",
                     "l2.size=32 KiB",       "l1i.size=6 KiB",      "l0i.preload=false",
                     "l0i.prefetch_lines=2", "l2.mshrs=16",         "dram.bank_groups=2",
                     "dram.t_refi=1000",     "dram.close_after=50", "dram.t_ccd_l=3",
                     "dram.read_queue=2",    "crossbar.queue=2",    "sm.load_store.queue=2",
                     "tlb.entries=2",        "tlb.page_size=4 KiB"};
const Words kOdd{"sm.count=7",
                 "sm.sub_cores=3",
                 "sm.clock_mhz=1733",
                 "l2.slices=5",
                 "l2.clock_mhz=1291",
                 "l2.hashed=true",
                 "dram.channels=3",
                 "dram.clock_mhz=877",
                 "sm.scheduler=two_level",
                 "sm.two_level.active_warps=2",
                 "l1.ways=3",
                 "l1.size=60 KiB",
                 "sm.warp_size=24",
                 "dispatch.rate=0.3",
                 "watch.observer=interference"};

const Words kJoined{"l2.partitions=2",       "l2.size=32 KiB",   "l2.mshrs=64",
                    "l2.prefetch=next_line", "l2.fetch_size=64", "l2.write_back_span=512"};
const Words kPrivate{"l2.partitions=2",
                     "l2.size=8 KiB",
                     "l3.enabled=true",
                     "l3.size=32 KiB",
                     "l1.size=8 KiB",
                     "l1.replacement=coarse_lru",
                     "l2.replacement=coarse_lru",
                     "l3.replacement=coarse_lru"};

// Cramped, so that lines leave unused and prefetches are dropped.
Words advised(const std::string& l1_prefetch, const std::string& l2_prefetch) {
  return {"sm.count=2",
          "l1.size=8 KiB",
          "shared.size=8 KiB",
          "l2.size=32 KiB",
          "l2.hashed=true",
          "l1.bypass=dead_instruction",
          "l2.bypass=dead_instruction",
          "l1.prefetch=" + l1_prefetch,
          "l2.prefetch=" + l2_prefetch};
}

struct Setup {
  std::string machine;
  Words settings;
};
const std::vector<Setup> kSetups{
    {"teaching", {}},
    {"teaching", kCramped},
    {"teaching", kOdd},
    {"teaching", {"l1.enabled=false", "sm.scheduler=gty", "sm.warp_size=64"}},
    {"teaching", {"l2.enabled=false", "dispatch.scheduler=fill", "dram.scheduler=fcfs"}},
    {"teaching", advised("next_line", "stride")},
    {"teaching", advised("stride", "next_line")},
    {"teaching", kJoined},
    {"teaching", kPrivate},
    {"teaching", {"sm.max_warps=3", "sm.fold_blocks=true", "sm.scheduler=fixed"}},
    {"rtx4090", {}},
};

// A trace for most of the machine, PTX for what only PTX has, and the products that it can form.
std::vector<InputRequest> probes(const Setup& setup) {
  std::vector<InputRequest> inputs{{test_input("everything.trace")}, {"spmv_csr", {"n=200"}}};
  const auto sets_warp_size = [](const std::string& text) {
    return text.starts_with("sm.warp_size");
  };
  if (setup.machine != "teaching") {
    inputs.push_back({"async_copy"});
  } else if (std::none_of(setup.settings.begin(), setup.settings.end(), sets_warp_size)) {
    inputs.push_back({test_input("every_product.trace")});
  }
  return inputs;
}

// These only change values or what is refused, as tensor_design_test.cpp shows of each.
bool designs_tensor_core(const std::string& key) {
  const Words parts{"sparse", "shapes",         "rounding",    "f16_rounding",
                    "block",  "alignment_bits", "result_bits", "exact_run"};
  return key.starts_with("sm.tensor.") &&
         std::find(parts.begin(), parts.end(), key.substr(key.rfind('.') + 1)) != parts.end();
}

// These only change estimates, as test_energy.py shows of each.
bool is_cost(const std::string& key) {
  return key.starts_with("energy.") || key.starts_with("area.");
}

// managed_memory_test.cpp shows these keys and counters to be alive.
bool is_of_host_link(const std::string& name) { return name.starts_with("host."); }

// These need lowering or ptxas, and test_lowering.py shows them to be alive.
bool is_of_lowering(const std::string& key) {
  return key.starts_with("sm.imad.") || key.starts_with("sm.uniform.") || key == "ptx.only_fold" ||
         key == "ptx.registers" || key == "ptx.uniform_registers";
}

// The probes' code does not press on these, and issue_costs_test.cpp does.
bool needs_certain_code(const std::string& key) {
  return key == "sm.register_banks" || key == "sm.load_store.skips_idle" ||
         key == "sm.conversion.on_sfu_lanes" || key == "sm.fp32.load_write_cycles";
}

// The teaching machine has no use for these, and test_other_machines.py shows them to be alive.
bool is_of_other_machines(const std::string& name) {
  return name == "sm.fold_blocks" || name == "runtime.any_warp_size" ||
         name.starts_with("sm.tensor.f32.") || name.starts_with("sm.tensor.operations.f32_") ||
         name.find("fp8fnuz") != std::string::npos;
}

bool is_shown_elsewhere(const std::string& key) {
  return is_of_other_machines(key) || is_of_lowering(key) || needs_certain_code(key) ||
         designs_tensor_core(key) || is_cost(key) || is_of_host_link(key) ||
         key == "compute_capability" || key == "dram.channel_bits";  // which only describe
}

std::string probe_outcome(const Words& base, const Words& settings) {
  std::string outcome;
  for (const InputRequest& probe : probes({"teaching", base}))
    outcome += outcome_of(simulate(config_of("teaching", settings), probe));
  return outcome;
}

Words other_values(const KeyInfo& key) {
  if (const auto* truth = std::get_if<bool>(&key.value)) return {*truth ? "false" : "true"};
  if (std::holds_alternative<std::vector<std::int64_t>>(key.value)) return {"[8 KiB]"};
  if (std::holds_alternative<std::string>(key.value))
    return {"gto",    "fill",         "random",           "fcfs",
            "hashed", "interference", "dead_instruction", "next_line"};
  const auto* whole = std::get_if<std::int64_t>(&key.value);
  const double value = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(key.value);
  Words values;
  for (const double other : {value * 4, value / 4, value + 5000, key.range.least, value + 8}) {
    if (other != value) values.push_back(fmt::format("{}", other));
  }
  return values;
}

}  // namespace

TEST_CASE("A one-cycle window, a second run and a replay all give the same cycles and counters") {
  const Setup& setup = kSetups[GENERATE(range(std::size_t{0}, kSetups.size()))];
  const Scratch scratch;
  const std::string recording = scratch.path("r.wtrace");
  std::vector<InputRequest> inputs = probes(setup);
  inputs.push_back({"histogram", {"n=5000"}});
  for (const InputRequest& input : inputs) {
    INFO(input.input << " on " << setup.machine << " with " << setup.settings.size()
                     << " settings");
    const auto run = [&](const InputRequest& request, const RunOptions& options) {
      return simulate(config_of(setup.machine, setup.settings), request, options);
    };
    const Results first = run(input, {});
    REQUIRE(first.status == Status::ok);
    check_books(first);
    check_bounds(first, first);
    for (const LaunchResult& launch : first.launches) {  // long enough to need no backlog
      const Metrics metrics{first.machine, Launches{&launch}};
      for (const Traffic& level : metrics.traffic())
        CHECK(static_cast<double>(level.bytes) <= level.peak * metrics.time_us().value() / 1e6);
    }
    CHECK(outcome_of(run(input, {.window_cycles = 1})) == outcome_of(first));
    CHECK(outcome_of(run(input, {.recording = recording})) == outcome_of(first));
    CHECK(outcome_of(run({recording}, {})) == outcome_of(first));

    const auto part = static_cast<std::uint64_t>(cycles_of(first) * 2 / 3);
    const Results cut = run(input, {.max_cycles = part});
    check_books(cut);
    CHECK(outcome_of(run(input, {.max_cycles = part, .window_cycles = 1})) == outcome_of(cut));
  }
}

TEST_CASE("Writes that outlast their launch give no bandwidth above the peak") {
  // Two channels move 32 bytes every 8 ns, so these 4 KiB take 512 ns. They all fit the queues.
  const Results run =
      simulate_trace(config_of("teaching", {"l2.enabled=false", "dram.clock_mhz=250"}),
                     ".kernel k grid=4 block=256\nst.global.f32 [4*gtid], %f1\n.end\n");
  REQUIRE(cycles_of(run) < 512);
  const Traffic dram = Metrics{run.machine, run.launches}.traffic().back();
  CHECK(dram.bytes == 4096);
  CHECK(dram.bytes_per_second == 8e9);
}

// accel-sim/accel-sim-framework#131
TEST_CASE("Every counter counts something") {
  std::map<std::string, std::uint64_t> sums;
  for (const Setup& setup : kSetups) {
    for (const InputRequest& probe : probes(setup)) {
      const Results run = simulate(config_of(setup.machine, setup.settings), probe);
      for (const CounterInfo& counter : run.machine.counters)
        sums[counter.name] += count_of(run, counter.name);
    }
  }
  for (const auto& sum : sums) {
    INFO(sum.first);
    CHECK((sum.second > 0 || is_of_host_link(sum.first) || is_of_other_machines(sum.first) ||
           is_of_lowering(sum.first)));
  }
}

// accel-sim/accel-sim-framework#137
TEST_CASE("Every key changes a result", "[slow]") {
  // These only decide what is refused.
  const std::set<std::string> limits{"sm.max_block_threads", "sm.max_thread_registers",
                                     "dram.size"};
  for (const std::string& key : limits) {
    const KeyInfo* info = nullptr;
    const Simulator simulator{Config{}};
    for (const KeyInfo& each : simulator.machine().keys) info = each.name == key ? &each : info;
    REQUIRE(info != nullptr);
    const std::string least = fmt::format("{}={}", key, info->range.least);
    CHECK(error_of([&] { simulate(config_of("teaching", {least}), {"saxpy"}); }) != "no error");
  }

  // These decide how a program ends, as test_device_code.py and test_instructions.py show.
  std::set<std::string> alive{"sm.reconvergence", "runtime.heap_size", "runtime.stack_size",
                              "runtime.stray_loads"};
  alive.insert(limits.begin(), limits.end());
  for (const Words& base : {kCramped, kOdd, Words{}, advised("next_line", "stride"),
                            advised("stride", "next_line"), kJoined, kPrivate}) {
    const std::string unchanged = probe_outcome(base, base);
    const Simulator simulator{config_of("teaching", base)};
    for (const KeyInfo& key : simulator.machine().keys) {
      for (const std::string& value : other_values(key)) {
        if (alive.contains(key.name) || is_shown_elsewhere(key.name)) break;
        Words settings = base;
        settings.push_back(key.name + "=" + value);
        error_of([&] {  // a refusal proves nothing
          if (probe_outcome(base, settings) != unchanged) alive.insert(key.name);
        });
      }
    }
  }
  const Simulator simulator{Config{}};
  for (const KeyInfo& key : simulator.machine().keys) {
    INFO(key.name);
    CHECK((alive.contains(key.name) || is_shown_elsewhere(key.name)));
  }
}

}  // namespace warpsim
