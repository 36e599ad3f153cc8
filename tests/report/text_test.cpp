#include <algorithm>
#include <sstream>

#include "report/describe.h"
#include "report/reports.h"
#include "report/sample_results.h"
#include "support/catch.h"

namespace warpsim {
namespace {

// With each run of spaces made one, so that tests do not depend on the columns' widths.
std::string squeezed_report(const Results& results) {
  std::string text = text_report(results);
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == b && a == ' '; }),
      text.end());
  return text;
}

TEST_CASE("Tensor types and FP16 have their own gauges, and are no part of FP32's") {
  const std::string text = squeezed_report(tensor_results());
  CHECK_THAT(text, has("25.0% 1.00 TFLOP/s of 4.00 TFLOP/s, f16_f32\n Sparse 500 ns "));
  CHECK_THAT(text, has("50.0% 8.00 TOP/s of 16.0 TOP/s"));
  CHECK_THAT(text, has("5.0% 6.40 GFLOP/s of 128 GFLOP/s"));
  CHECK_THAT(text, has("10.0% 25.6 GFLOP/s of 256 GFLOP/s"));
  CHECK_THAT(text, has("FLOPs\nError c against FP64: 0.00025 relative RMS, 0.125 at most\n\n"));
  CHECK_THAT(text, !has("bf16_f32"));
}

TEST_CASE("Numbers keep three figures, also where they round up to the next prefix") {
  CHECK(with_commas(1'002'003) == "1,002,003");
  CHECK(three_figures(0.012345) == "0.0123");
  CHECK(three_figures(9.996) == "10.0");
  CHECK(with_prefix(82.58e12, "FLOP/s") == "82.6 TFLOP/s");
  CHECK(with_prefix(999.7e9, "B/s") == "1.00 TB/s");
  CHECK(with_prefix(1.5e-6, "s") == "1.50 us");
  CHECK(with_prefix(0, "s") == "0 s");
  CHECK(percent(1e-5) == "<0.1%");
  CHECK(counted(2, "launch") == "2 launches");
}

TEST_CASE("Long text loses its middle or is wrapped") {
  CHECK(shortened("abcdefghijk", 7) == "ab...jk");
  CHECK(shortened("ééééé", 9) == "é...é");
  const std::string word(40, 'w');
  CHECK(wrapped("> ", word + " " + word + " end") == "> " + word + "\n  " + word + " end\n");
}

TEST_CASE("The report sets each figure against its peak") {
  const std::string report = squeezed_report(sample_results());
  for (const char* line :
       {"work on toy (2 SMs at 1000 MHz)\n",
        "4x2 blocks of 64 threads, 20 registers, 2 KiB shared\n",
        "25.0% of 75.0%; 3 blocks fit an SM, limited by shared memory\n", "1,000 cycles, 1.00 us\n",
        " 5.0% 6.40 GFLOP/s of 128 GFLOP/s\n",
        "Issue 250 ns ###....... 25.0% IPC 0.500, 0.250 an SM, 24.0 lanes\n",
        "barrier #########. 87.5% At a barrier\n",
        "L1 100 ns #......... 10.0% 12.8 GB/s of 128 GB/s, 75% hits\n", "8.00 sectors a load\n"}) {
    CHECK_THAT(report, has(line));
  }
  CHECK(report.find("barrier") < report.find("selected"));
}

TEST_CASE("The report says what is small, partial, wrong, rounded, off or not timed") {
  Results results = sample_results();
  CHECK_THAT(squeezed_report(results), !has("PARTIAL"));
  CHECK_THAT(squeezed_report(results), !has("Small grid"));
  results.launches[0].grid = {1, 1, 1};
  CHECK_THAT(squeezed_report(results), has("1 block for 2 SMs"));
  results.checks = {{"x", 1000, 1000, 0, 0}, {"y", 5000, 100, 0, 0}};
  CHECK_THAT(squeezed_report(results), has("passed: 1,100 of 6,000 elements of x, y"));
  results.checks[1].wrong = 3;
  CHECK_THAT(squeezed_report(results), has("FAILED: 3 wrong of 100 checked in y"));
  results.status = Status::interrupted;
  CHECK_THAT(squeezed_report(results), has("PARTIAL interrupted"));
  results.machine.keys[1].asked = 65 * kKiB;
  CHECK_THAT(squeezed_report(results), has("Rounded l2.size to 64 KiB"));
  results.machine.peaks.shared_bytes = 0;
  CHECK_THAT(squeezed_report(results), has("Shared switched off"));

  const std::string functional = squeezed_report(sample_results({untimed_launch()}));
  CHECK_THAT(functional, has("not timed"));
  CHECK_THAT(functional, !has("IPC"));
}

TEST_CASE("The report fits a screen with 1,000 launches, long names and every line in use") {
  Results results = sample_results({});
  results.input = results.machine.name = results.message = std::string(300, 'x');
  results.status = Status::truncated;
  for (Cycle index = 0; index < 1000; ++index) {
    LaunchResult& launch = results.launches.emplace_back(sample_launch(
        index * 1000, index * 1000 + 1000, std::string(200, 'k') + std::to_string(index % 50)));
    for (char state = 'a'; state < 'p'; ++state)
      launch.counters.set(std::string{"stalls."} + state, 900);
    for (const char* name : {"sm.fp64_flops", "shared.load_requests", "shared.store_requests",
                             "shared.load_wavefronts", "shared.bank_conflicts", "dram.row_hits"}) {
      launch.counters.set(name, 1000);
    }
  }
  std::istringstream report{text_report(results)};
  int lines = 0;
  for (std::string line; std::getline(report, line); ++lines) {
    INFO(line);
    CHECK(line.size() <= kScreenColumns);
  }
  CHECK(lines <= 36);
  CHECK_THAT(report.str(), has("20 launches, 2.0% of the cycles"));
}

TEST_CASE("Escape codes come only from colour, never from a name") {
  const Results results = sample_results({sample_launch(0, 10, "\033[2Jkernel")});
  CHECK_THAT(text_report(results), !has("\033"));
  CHECK_THAT(text_report(results, {.colour = true}), has("\033[1mwork on toy\033[0m"));
}

TEST_CASE("A machine's description gathers each part's keys, with their ranges") {
  const std::string yaml = describe_as_yaml(sample_machine());
  CHECK_THAT(yaml, has("# Capacity (1 KiB to 1 GiB)\nl2.size: 64 KiB\n"));
  CHECK(yaml.find("sm.scheduler: gto") < yaml.find("l2.size"));
  CHECK_THAT(describe_as_markdown(sample_machine()), has("| One of lrr \\| gto |"));
}

}  // namespace
TEST_CASE("A long name loses its template arguments, then its namespaces, then its middle") {
  const std::string name = "cub::detail::SortKernel<cub::Policy<int>, long>";
  CHECK(shortened_name(name, 47) == name);
  CHECK(shortened_name(name, 46) == "cub::detail::SortKernel<...>");
  CHECK(shortened_name(name, 27) == "SortKernel<...>");
  CHECK(shortened_name(name, 14) == "SortKernel");
  CHECK(shortened_name(name, 9) == "Sor...nel");
}

}  // namespace warpsim
