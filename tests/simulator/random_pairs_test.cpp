// What the design promises, on pairs of a random machine and a random workload.
//
// WARPSIM_RANDOM_SEEDS=100:200 runs those pairs instead of the usual few. One that fails or crashes
// leaves a folder, in which `sim run machine.yaml workload.yaml` repeats it.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>

#include "simulator/books.h"
#include "simulator/pairs/random_machine.h"
#include "simulator/pairs/random_workload.h"

namespace warpsim {
namespace {

class Pair {
 public:
  explicit Pair(int seed)
      : dice_(seed),
        machine_{dice_},
        folder_{std::filesystem::temp_directory_path() /
                fmt::format("warpsim-pair-{}-{}", seed, getpid())} {}

  const std::filesystem::path& folder() const { return folder_; }

  void check() {
    std::filesystem::create_directories(folder_);
    const Results timed = settle();
    check_books(timed);
    check_bounds(timed, timed);

    const std::string outcome = outcome_of(timed);
    const auto check_same = [&](const Results& other) {
      REQUIRE(first_difference(outcome_of(other), outcome) == "none");
    };
    {
      INFO("with --window 1");
      check_same(run("workload.yaml", {.window_cycles = 1}, "avx2"));
    }
    {
      INFO("recorded, with --host-threads");
      const int threads = dice_.between(2, 3);
      check_same(run("workload.yaml", {.host_threads = threads, .recording = path("run.wtrace")}));
    }
    {
      INFO("replayed");
      check_same(run("run.wtrace", {}));
    }
    {
      INFO("by value, as `sim bound` runs it");
      const Results counted = run("workload.yaml", {.functional = true, .count_needs = true});
      if (!workload_->polls) {
        const bool folds = setting(timed.machine, "sm.fold_blocks") > 0;  // which changes barriers
        for (const char* counter : {"sm.warp_instructions", "sm.thread_instructions"})
          REQUIRE((folds || count_of(counted, counter) == count_of(timed, counter)));
        REQUIRE(count_of(counted, "sm.flops") == count_of(timed, "sm.flops"));
        check_bounds(counted, timed);
      }
    }
    const std::uint64_t part = 1 + dice_.bits() % cycles_of(timed);
    INFO("with --max-cycles " << part);
    check_books(simulate(config(), {path("run.wtrace")}, {.max_cycles = part}));
    std::filesystem::remove_all(folder_);
  }

 private:
  static constexpr std::uint64_t kMostInstructions = 20'000'000;  // of a run that will ever end

  std::string path(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& text) const {
    std::ofstream{path(name)} << text;
  }
  Config config() const { return Config::load(path("machine.yaml")); }

  static std::string first_difference(const std::string& got, const std::string& wanted) {
    if (got == wanted) return "none";
    const auto at = std::ranges::mismatch(got, wanted).in1 - got.begin();
    const std::size_t from = std::max<std::ptrdiff_t>(at - 40, 0);
    return got.substr(from, 80) + "\ninstead of\n" + wanted.substr(from, 80);
  }

  // Makes the machine milder until nothing is refused, and returns the first timed run.
  Results settle() {
    const Dice of_workload{dice_.bits()};
    for (;;) {
      write("machine.yaml", machine_.yaml());
      try {
        const Simulator built{config()};
        workload_.emplace(of_workload, built.machine());
        write_workload(built.machine().warp_size);
        return run("workload.yaml", {});
      } catch (const InputError& refusal) {
        INFO(refusal.what());
        REQUIRE(machine_.relent(refusal));
      }
    }
  }

  // The expected outputs are those of PTX as written, by value and without vector instructions.
  void write_workload(int warp_size) const {
    write("kernels.ptx", workload_->ptx);
    write("unchecked.yaml", workload_->yaml);
    InputRequest request{path("unchecked.yaml")};
    std::string expect = "expect:\n";
    for (const std::string& buffer : workload_->outputs) {
      request.dumps.push_back(buffer + "=" + path(buffer + ".bin"));
      expect += fmt::format("  {0}: {{file: {0}.bin}}\n", buffer);
    }
    write("workload.yaml", workload_->yaml + expect);
    Config plain;
    plain.set("runtime.any_warp_size=true");
    plain.set("sm.max_warps=64");
    if (workload_->uses_lanes) plain.set(fmt::format("sm.warp_size={}", warp_size));
    INFO("unchecked.yaml by value on the teaching machine");
    run(std::move(plain), request, {.functional = true}, "baseline");
  }

  Results run(const std::string& input, RunOptions options, const char* vectors = "") const {
    return run(config(), {path(input)}, std::move(options), vectors);
  }

  static Results run(Config config, const InputRequest& request, RunOptions options,
                     const char* vectors) {
    options.on_progress = [](const Progress& so_far) {
      return so_far.warp_instructions < kMostInstructions;
    };
    setenv("WARPSIM_VECTOR", vectors, 1);
    Simulator simulator{std::move(config), std::move(options)};
    Results results = run_input(simulator, request);
    unsetenv("WARPSIM_VECTOR");
    INFO(results.message);
    REQUIRE(std::string{name_of(results.status)} == "ok");
    return results;
  }

  Dice dice_;
  RandomMachine machine_;
  std::filesystem::path folder_;
  std::optional<RandomWorkload> workload_;
};

void check_pair(int seed) {
  Pair pair{seed};
  INFO("seed " << seed << ", whose files are in " << pair.folder());
  pair.check();
}

}  // namespace

TEST_CASE("Random pairs of a machine and a workload keep the design's promises", "[pairs][slow]") {
  const char* chosen = std::getenv("WARPSIM_RANDOM_SEEDS");
  const std::string seeds = chosen != nullptr ? chosen : "2:50";
  const int first = std::stoi(seeds);
  const int end = std::stoi(seeds.substr(seeds.find(':') + 1));
  REQUIRE(first < end);
  check_pair(GENERATE_COPY(range(first, end)));
}

TEST_CASE("So do two more, for the sanitizers") { check_pair(GENERATE(0, 1)); }

}  // namespace warpsim
