#include "cli/simulation.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <optional>

#include "base/files.h"
#include "base/log.h"
#include "base/used_files.h"
#include "cli/clashes.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "cli/sampling_hint.h"
#include "cli/signals.h"
#include "report/metrics.h"
#include "report/reports.h"

namespace warpsim {
namespace {

// Linux's getrusage also counts the process that started this one, so it is only the fallback.
std::uint64_t peak_rss_bytes() {
  std::ifstream status{"/proc/self/status"};
  std::uint64_t kib = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kib) return kib * kKiB;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * kKiB;
}

int parse_host_threads(const std::string& text) {
  const std::int64_t threads = parse_integer(text).value_or(0);
  if (threads >= 1 && threads <= kMostHostThreads) return static_cast<int>(threads);
  throw InputError{
      Place{"--host-threads"},
      fmt::format("'{}' is not a whole number from 1 to {}", printable(text), kMostHostThreads),
      "give no more than the host has cores"};
}

void log_speed(const Results& results) {
  const Metrics total{results.machine, results.launches};
  const auto instructions = static_cast<double>(total.count("sm.warp_instructions"));
  log_info(fmt::format("simulated in {} and {}: {} million warp instructions a second",
                       with_prefix(results.host_seconds, "s"),
                       format_bytes(results.host_peak_rss_bytes),
                       three_figures(ratio(instructions / 1e6, results.host_seconds).value_or(0))));
}

// A result file, if one was asked for. It is opened at once, so a bad path does not waste a run.
class ResultFile {
 public:
  using Writer = void (*)(const Results&, const Sink&);

  ResultFile(const std::string& path, Writer writer) : writer_{writer} {
    if (!path.empty()) file_.emplace(path);
  }

  void write(Results& results) {
    if (!file_) return;
    attempt_output(results, [&] {
      writer_(results, [&](std::string_view text) { file_->write(text); });
      file_->commit();
    });
    file_.reset();  // if it failed, the next may have its room
  }

 private:
  Writer writer_;
  std::optional<OutputFile> file_;
};

}  // namespace

std::vector<Argument> Simulation::arguments(const std::vector<Argument>& own) {
  std::vector<Argument> all{
      machine_.config_argument(true),
      input_.input_argument(),
      machine_.set_argument(),
      machine_.plugin_argument(),
      {"--json", "FILE", "Write the results as JSON; - is standard output", &json_},
      {"--csv", "FILE", "Write a row for each launch; - is standard output", &csv_},
      {"--html", "FILE", "Write a page with the verdict, charts and annotated source", &html_}};
  all.push_back({"--dump", "BUFFER=FILE",
                 "Write a workload's buffer after the run: raw bytes, or NumPy if FILE ends in "
                 ".npy (repeatable)",
                 &input_.request.dumps});
  for (Argument& argument : watch_.arguments()) all.push_back(std::move(argument));
  all.insert(all.end(), own.begin(), own.end());
  all.push_back({"--host-threads", "N", "Simulate on N cores of the host, with the same results",
                 &host_threads_});
  all.push_back({"--window", "N",
                 "Advance at most N cycles at a time: slower, with the same results", &window_});
  all.push_back({"--verbose", "", "Log details on standard error", &verbose_});
  input_.add_options(all);
  return all;
}

std::vector<std::string> Simulation::output_paths(const RunOptions& options) const {
  std::vector<std::string> paths{json_, csv_, html_, watch_.timeline, options.recording};
  for (const std::string& dump : input_.request.dumps) {
    const std::size_t equals = dump.find('=');
    if (equals != std::string::npos) paths.push_back(dump.substr(equals + 1));
  }
  std::erase(paths, "");
  return paths;
}

Results Simulation::simulate(RunOptions options, Watching& watching) const {
  ProgressBar progress_bar{options};
  SamplingHint hint{options};
  options.on_progress = [&](const Progress& progress) {
    hint.update(progress, progress_bar);
    progress_bar.update(progress);
    return !interrupted();
  };
  const std::vector<std::string> outputs = output_paths(options);
  Config config = machine_.load();  // compiling a plug-in is not counted
  const auto start = std::chrono::steady_clock::now();
  Simulator simulator{std::move(config), std::move(options)};
  watching.start(simulator.machine());
  Results results = input_.run(simulator, std::ranges::count(outputs, "-") > 0, progress_bar);
  results.host_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  results.host_peak_rss_bytes = peak_rss_bytes();
  return results;
}

ExitStatus Simulation::run(RunOptions options) const {
  set_verbose(verbose_);
  if (!window_.empty()) options.window_cycles = parse_count("--window", window_, 1);
  if (!host_threads_.empty()) options.host_threads = parse_host_threads(host_threads_);
  const std::vector<std::string> outputs = output_paths(options);
  refuse_clashes(outputs, machine_.files_with(input_.request.input));
  const std::array others{json_, csv_, html_, watch_.timeline, options.recording};
  for (const std::string& path : outputs) {
    refuse_to_read(path, IsDump{std::ranges::count(others, path) == 0});
  }
  ResultFile json{json_, watch_.lines ? write_json_with_profiles : write_json};
  ResultFile csv{csv_, write_csv};
  ResultFile html{html_, write_html};
  if (!html_.empty()) options.time_series = true;
  const bool prints = std::find(outputs.begin(), outputs.end(), "-") == outputs.end();
  Watching watching{watch_, prints, options};

  defer_interrupt();
  Results results = simulate(options, watching);

  json.write(results);
  csv.write(results);
  html.write(results);
  attempt_output(results, [&] { watching.finish(results); });
  attempt_output(results, [&] {
    if (!prints) return;
    if (input_.names_program()) print("\n");  // after its own output
    print(text_report(results, look_of(STDOUT_FILENO)));
    print(watching.text(results, look_of(STDOUT_FILENO)));
  });
  if (is_failure(results.status)) print_error(results.message + "\n");
  if (!options.recording.empty() && is_partial(results.status)) {
    log_warning("the run did not finish, so no recording was written");
  }
  if (results.status == Status::ok && options.first_timed_launch > 0 &&
      options.first_timed_launch >= results.launches.size()) {
    log_warning(fmt::format("nothing was timed: the input has {}, counted from 0",
                            counted(results.launches.size(), "launch")));
  }
  log_speed(results);

  for (const std::string& error : results.write_errors) print_error(error + "\n");
  return results.write_errors.empty() ? exit_status_of(results) : ExitStatus::bad_input;
}

}  // namespace warpsim
