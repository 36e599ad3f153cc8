// sim describe [CONFIG]
#include <unistd.h>

#include "base/used_files.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/machine_arguments.h"
#include "ptx/decode.h"
#include "report/describe.h"
#include "simulator/simulator.h"

namespace warpsim {
namespace {

class DescribeCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {machine_.config_argument(false),
            machine_.set_argument(),
            machine_.plugin_argument(),
            {"--json", "FILE", "Write JSON instead; - is standard output", &json_},
            {"--yaml", "", "Show a commented config that gives the same machine", &yaml_},
            {"--markdown", "", "Show the tables of the reference manual", &markdown_},
            {"--instructions", "", "Show the PTX instructions that run and those that are refused",
             &instructions_},
            {"--commands", "", "Show the options of every command, as a page of the manual",
             &commands_}};
  }

  ExitStatus run() override {
    if (!json_.empty() + yaml_ + markdown_ + instructions_ + commands_ > 1) {
      throw usage_error(
          "give only one of --json, --yaml, --markdown, --instructions and --commands");
    }
    if (instructions_ || commands_) {
      print(instructions_ ? ptx::coverage_page() : options_page());
      return ExitStatus::success;
    }
    if (machine_.config.empty() && machine_.settings.empty() && machine_.plugins.empty() &&
        !yaml_ && !markdown_) {
      show(shipped_catalogue());
      return ExitStatus::success;
    }
    if (machine_.config.empty()) machine_.config = "teaching";  // where every config starts
    refuse_to_read(json_);
    const Simulator simulator{machine_.load()};
    if (yaml_) {
      print(describe_as_yaml(simulator.machine()));
    } else if (markdown_) {
      print(describe_as_markdown(simulator.machine()));
    } else {
      show(simulator.machine());
    }
    return ExitStatus::success;
  }

 private:
  template <typename Subject>
  void show(const Subject& subject) const {
    if (json_.empty()) {
      print(describe_as_text(subject, look_of(STDOUT_FILENO)));
    } else {
      write_file(json_, describe_as_json(subject));
    }
  }

  MachineArguments machine_;
  std::string json_;
  bool yaml_ = false;
  bool markdown_ = false;
  bool instructions_ = false;
  bool commands_ = false;
};

const Register<Command, DescribeCommand> kDescribe{
    "describe", "List what ships, or show the keys and counters of a machine"};

}  // namespace
}  // namespace warpsim
