// sim compare A.json B.json
#include <unistd.h>

#include "cli/clashes.h"
#include "cli/command.h"
#include "cli/console.h"
#include "report/compare.h"

namespace warpsim {
namespace {

class CompareCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"A", "", "Results from `sim run --json`", &a_, true},
            {"B", "", "Results to set beside them", &b_, true},
            {"--all", "", "Show every difference, not only the largest", &all_},
            {"--json", "FILE", "Write the differences as JSON; - is standard output", &json_}};
  }

  ExitStatus run() override {
    if (!json_.empty()) refuse_clashes({json_}, {a_, b_});
    const Comparison comparison = compare_results(a_, b_);
    if (!json_.empty()) write_file(json_, comparison_as_json(comparison));
    if (json_ != "-") print(comparison_as_text(comparison, all_, look_of(STDOUT_FILENO)));
    return ExitStatus::success;
  }

 private:
  std::string a_;
  std::string b_;
  std::string json_;
  bool all_ = false;
};

const Register<Command, CompareCommand> kCompare{
    "compare", "Set two results side by side, largest changes first"};

}  // namespace
}  // namespace warpsim
