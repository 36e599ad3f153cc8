// sim bound [CONFIG] [INPUT]
#include <unistd.h>

#include <optional>

#include "base/files.h"
#include "base/used_files.h"
#include "cli/bound_figures.h"
#include "cli/clashes.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "cli/simulation.h"
#include "report/bound_report.h"

namespace warpsim {
namespace {

class BoundCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> all{
        machine_.config_argument(false),
        {"INPUT", "", "As for `sim run`; with no INPUT and no figures, the machine's datasheet",
         &input_.request.input},
        machine_.set_argument(),
        machine_.plugin_argument()};
    for (Argument& figure : figures_.arguments()) all.push_back(std::move(figure));
    all.push_back(
        {"--json", "FILE", "Write the bounds as JSON; - is standard output", &json_path_});
    input_.add_options(all);
    return all;
  }

  ExitStatus run() override {
    refuse_mixtures();
    if (!json_path_.empty()) {
      refuse_clashes({json_path_}, machine_.files_with(input_.request.input));
      refuse_to_read(json_path_);
      json_.emplace(json_path_);
    }
    if (!input_.request.input.empty()) return bound_input();
    std::optional<Simulator> simulator;
    if (!machine_.config.empty()) simulator.emplace(machine_.load());
    if (figures_.given()) {
      show(figures_.problem(simulator ? &simulator->machine() : nullptr));
    } else if (simulator) {
      show(simulator->machine());
    }
    return ExitStatus::success;
  }

 private:
  void refuse_mixtures() {
    if (machine_.config.empty() && !figures_.given()) {
      throw usage_error("give a machine, or figures",
                        "try `sim bound rtx4090`, `sim bound rtx4090 saxpy` or `sim bound rtx4090 "
                        "--matmul 7722`");
    }
    if (!input_.request.input.empty() && figures_.given()) {
      throw usage_error("give either an INPUT or figures, not both",
                        "--set changes the machine's peaks");
    }
    if (machine_.config.empty() && !machine_.settings.empty())
      throw usage_error("--set needs a CONFIG");
    if (machine_.config.empty() && !machine_.plugins.empty())
      throw usage_error("--plugin needs a CONFIG");
    if (input_.request.input.empty() && !input_.request.params.empty())
      throw usage_error("--param needs an INPUT");
  }

  Results count_needs() const {
    RunOptions options;
    options.functional = options.count_needs = true;
    ProgressBar progress_bar{options};
    options.on_progress = [&](const Progress& progress) {
      progress_bar.update(progress);
      return true;
    };
    Simulator simulator{machine_.load(), std::move(options)};
    return input_.run(simulator, json_path_ == "-", progress_bar);
  }

  ExitStatus bound_input() {
    const Results results = count_needs();
    show(results);
    if (is_failure(results.status)) print_error(results.message + "\n");
    return exit_status_of(results);
  }

  template <typename Subject>
  void show(const Subject& subject) {
    if (json_) {
      json_->write(bounds_as_json(subject));
      json_->commit();
    }
    if (json_path_ != "-") print(bounds_as_text(subject, look_of(STDOUT_FILENO)));
  }

  MachineArguments machine_;
  InputArguments input_;
  BoundFigures figures_;
  std::string json_path_;
  std::optional<OutputFile> json_;
};

const Register<Command, BoundCommand> kBound{
    "bound", "Give the least possible time without timing, or a machine's datasheet"};

}  // namespace
}  // namespace warpsim
