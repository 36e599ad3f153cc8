// sim sweep SWEEP.yaml -o DIR
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/files.h"
#include "base/log.h"
#include "base/units.h"
#include "base/used_files.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "cli/run_sim.h"
#include "cli/signals.h"
#include "cli/sweep_arguments.h"
#include "sweep/checks.h"
#include "sweep/engines.h"
#include "sweep/record.h"
#include "sweep/summary.h"
#include "sweep/table.h"

namespace warpsim {
namespace {

using sweep::Folder;
using sweep::Plan;
using Points = std::vector<const sweep::Point*>;

struct Shard {
  std::int64_t number = 1;
  std::int64_t count = 1;
};

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const Shard shard{
      parse_integer(text.substr(0, slash)).value_or(0),
      slash == std::string::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0)};
  if (shard.number >= 1 && shard.number <= shard.count) return shard;
  throw InputError{{"--shard"},
                   fmt::format("expected K/N with K from 1 to N, not '{}'", printable(text))};
}

// Returns how many of them ended before any Ctrl-C.
std::size_t run_points(const Points& points, const Folder& folder, std::size_t jobs,
                       double timeout) {
  defer_interrupt();
  ProgressBar progress_bar;
  sweep::Children children{run_sim, timeout};
  std::size_t started = 0;
  std::size_t done = 0;
  std::optional<sweep::Outcome> ended;
  for (;;) {
    // The next one starts before the last is written, so that no core waits for the disk.
    while (!interrupted() && started < points.size() && children.running() < jobs &&
           children.start(started, sweep::words_to_run(points[started]->run,
                                                       folder.path(points[started]->file)))) {
      ++started;
    }
    if (ended) {
      const sweep::Point& point = *points[ended->id];
      folder.write(point.file, sweep::record_text(point.run, *ended, timeout));
      ++done;
    }
    if (interrupted() || done == points.size()) return done;
    progress_bar.update(static_cast<double>(done) / static_cast<double>(points.size()), done,
                        "point");
    ended = children.wait();
  }
}

void pass_on(const std::set<std::string>& warnings) {
  constexpr std::size_t kMostShown = 8;
  std::size_t shown = 0;
  for (const std::string& warning : warnings) {
    if (shown++ < kMostShown) log_warning(warning);
  }
  if (shown <= kMostShown) return;
  log_warning(fmt::format("and {} more, under point.log in the points' files", shown - kMostShown));
}

class SweepCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> all = sweep_.arguments();
    all.insert(
        all.begin() + 1,
        {{"-o,--output", "DIR", "The folder for the results, which a rerun adds to", &output_,
          true},
         {"-j,--jobs", "N", "Run N points at a time; the default is one for each core", &jobs_}});
    all.insert(
        all.end(),
        {{"--retry", "", "Run timed-out points again", &retry_},
         {"--parallel", "FILE", "Only write the pending points as commands for GNU parallel",
          &parallel_},
         {"--slurm", "FILE", "Only write them as a Slurm job array", &slurm_},
         {"--tasks", "N", "Give that array at most N tasks; the default is 1000", &tasks_},
         {"--pending", "FILE", "Only write them as JSON, for a script; - is standard output",
          &pending_},
         {"--shard", "K/N", "Run only every Nth point from the Kth, and write no table", &shard_},
         {"--merge", "", "Only write the table and the page, from the points in DIR", &merge_}});
    return all;
  }

  ExitStatus run() override {
    const std::string handover = parallel_ + slurm_ + pending_;
    if (!parallel_.empty() + !slurm_.empty() + !pending_.empty() + !shard_.empty() + merge_ > 1) {
      throw usage_error("give only one of --parallel, --slurm, --pending, --shard and --merge");
    }
    if (!tasks_.empty() && slurm_.empty()) throw usage_error("--tasks goes only with --slurm");
    const std::size_t jobs =
        jobs_.empty() ? sweep::usable_cores() : parse_count("--jobs", jobs_, 1);
    const std::size_t tasks = tasks_.empty() ? 1000 : parse_count("--tasks", tasks_, 1);
    const Shard shard = shard_.empty() ? Shard{} : parse_shard(shard_);
    const Folder folder{output_};
    if (merge_ && sweep_.empty()) return report(folder.load(), folder, "");

    // These paths start from here, and the sweep's from its file.
    refuse_to_read(handover);
    std::optional<OutputFile> commands;
    if (!handover.empty())
      commands.emplace(handover == "-" ? handover : std::filesystem::absolute(handover).string());
    const sweep::SweepFile file = sweep_.read_and_enter();

    Plan plan = sweep::make_plan(file);
    sweep::check_sweep(file, plan, run_sim);
    Points pending = folder.assign_files(plan, retry_ ? 0 : file.timeout_seconds);
    folder.save(plan);
    if (merge_) return report(plan, folder, "");

    std::erase_if(pending, [&](const sweep::Point* point) {
      return (point - plan.points.data()) % shard.count != shard.number - 1;
    });
    if (!pending.empty()) folder.open(pending.front()->file);  // to be refused now, if at all
    if (!commands && shard_.empty()) folder.check_reports_can_be_written();
    for (const sweep::Point* point : pending) folder.forget(*point);
    if (commands) {
      const auto list = sweep::jobs_for(pending, folder, file.timeout_seconds);
      commands->write(!slurm_.empty()      ? sweep::slurm_array(list, folder, tasks)
                      : !parallel_.empty() ? sweep::command_list(list)
                                           : sweep::pending_json(list, plan.points.size()));
      commands->commit();
      if (handover != "-") say_what_next(pending.size(), plan.points.size());
      return ExitStatus::success;
    }

    const std::size_t done = run_points(pending, folder, jobs, file.timeout_seconds);
    const std::string effort = fmt::format("; {} computed now", with_commas(done));
    if (shard_.empty()) return report(plan, folder, effort);
    std::int64_t row = 0;
    Plan own = plan;
    own.points.clear();
    std::ranges::copy_if(plan.points, std::back_inserter(own.points), [&](const sweep::Point&) {
      return row++ % shard.count == shard.number - 1;
    });
    return conclude(sweep::gather_table(own, folder), effort);
  }

 private:
  void say_what_next(std::size_t pending, std::size_t all) const {
    std::string text =
        fmt::format("{} of {} to run. Next:\n", with_commas(pending), counted(all, "point"));
    if (!parallel_.empty()) text += fmt::format("  parallel < {}\n", sweep::shell_word(parallel_));
    if (!slurm_.empty()) text += fmt::format("  sbatch --wait {}\n", sweep::shell_word(slurm_));
    if (!pending_.empty()) text += "  run each command, and save what it prints as its file\n";
    print(text + fmt::format("  sim sweep --merge -o {}\n", sweep::shell_word(output_)));
  }

  ExitStatus report(const Plan& plan, const Folder& folder, const std::string& effort) const {
    const sweep::Table table = sweep::gather_table(plan, folder);
    folder.write("results.csv", table.csv);
    const SweepPage page = sweep_page(table.numbers);
    folder.save(page);
    for (const std::string& warning : page.warnings) log_warning(warning);
    print(sweep::short_table(table.numbers));
    const std::filesystem::path shown{printable(output_, 200)};
    return conclude(table, fmt::format("{}\n{}  {}", effort, (shown / "results.csv").string(),
                                       (shown / "index.html").string()));
  }

  static ExitStatus conclude(const sweep::Table& gathered, const std::string& more) {
    const SweepTable& table = gathered.numbers;
    pass_on(gathered.warnings);
    print(fmt::format("{}{}{}{}\n", counted(table.rows.size(), "point"),
                      table.rows.empty() ? "" : ": ", sweep::count_by_status(table), more));
    if (interrupted()) return ExitStatus::interrupted;
    print_error(sweep::first_failures(table));
    return std::ranges::any_of(table.rows, sweep::has_failed) ? ExitStatus::program_failed
                                                              : ExitStatus::success;
  }

  SweepArguments sweep_;
  std::string output_;
  std::string jobs_;
  std::string parallel_;
  std::string slurm_;
  std::string tasks_;
  std::string pending_;
  std::string shard_;
  bool retry_ = false;
  bool merge_ = false;
};

const Register<Command, SweepCommand> kSweep{
    "sweep", "Run many design points in parallel, into a table and a page of plots"};

}  // namespace
}  // namespace warpsim
