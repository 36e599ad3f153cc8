// sim point CONFIG INPUT: what a sweep has GNU parallel, Slurm or a script run.
#include <array>
#include <filesystem>
#include <iterator>

#include "base/files.h"
#include "cli/clashes.h"
#include "cli/command.h"
#include "cli/run_sim.h"
#include "cli/signals.h"
#include "cli/sweep_arguments.h"
#include "sweep/record.h"
#include "sweep/values.h"

namespace warpsim {
namespace {

class PointCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    const char* same = "As for `sim run`";
    std::vector<Argument> all{
        {"CONFIG", "", same, &run_.config, true},
        {"INPUT", "", same, &run_.input, true},
        {"-o,--output", "FILE", "Write here instead of standard output, unless FILE is current",
         &output_},
        {"-C", "FOLDER", "Start the run's relative paths from here", &folder_},
        {"--timeout", "TIME", "Give up after this long, such as 30s or 5min", &timeout_},
        {"--set", "KEY=VALUE", same, &run_.settings},
        {"--param", "NAME=VALUE", same, &run_.params},
        {"--plugin", "FILE", same, &run_.plugins},
        {"--flag", "FLAG", same, &run_.flags},
        {"--file", "FILE", same, &run_.files}};
    for (std::size_t k = 0; k < options_.size(); ++k) {
      const auto& [flag, value_name] = sweep::kRunOptions[k];
      all.push_back(
          {flag, value_name, same,
           *value_name == '\0' ? ArgumentTarget{&options_[k].given} : &options_[k].value});
    }
    all.push_back({"--", "ARGS...", same, &run_.arguments});
    return all;
  }

  ExitStatus run() override {
    for (std::size_t k = 0; k < options_.size(); ++k) {
      const auto& [given, value] = options_[k];
      if (given || !value.empty()) run_.options.emplace_back(sweep::kRunOptions[k].flag);
      if (!value.empty()) run_.options.push_back(value);
    }
    const double timeout =
        timeout_.empty() ? 0 : sweep::read_seconds(word_of_flag("--timeout", timeout_));
    if (output_ != "-") output_ = std::filesystem::absolute(output_).string();
    enter_folder(folder_);
    if (output_ != "-" && is_done(timeout)) return ExitStatus::success;

    refuse_clashes({output_}, {run_.config, run_.input});
    OutputFile file{output_};
    defer_interrupt();
    const auto outcome = sweep::Children{run_sim, timeout}.run(
        sweep::words_to_run(run_, output_ != "-" ? output_ : ""), interrupted);
    if (!outcome) return ExitStatus::interrupted;
    for (const auto& [read, digest] : outcome->files) refuse_clashes({output_}, {read});
    file.write(sweep::record_text(run_, *outcome, timeout));
    file.commit();
    return ExitStatus::success;
  }

 private:
  struct Option {
    bool given = false;
    std::string value;
  };

  bool is_done(double timeout) const {
    const auto record = sweep::read_record(output_, sweep::WithRow::no);
    return record && sweep::RecordJudge{}.is_current(*record, run_) &&
           sweep::RecordJudge::is_final(*record, timeout);
  }

  sweep::Run run_;
  std::array<Option, std::size(sweep::kRunOptions)> options_;
  std::string output_ = "-";
  std::string folder_ = ".";
  std::string timeout_;
};

const Register<Command, PointCommand> kPoint{
    "point", "Run one point of a sweep, whose JSON says how it ended, even if it failed"};

}  // namespace
}  // namespace warpsim
