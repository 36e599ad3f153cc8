// sim init KERNEL.cu|KERNEL.ptx
#include <fmt/core.h>

#include <filesystem>

#include "cli/clashes.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "workload/starter.h"

namespace warpsim {
namespace {

class InitCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"KERNEL", "", "A .cu or .ptx file", &kernel_, true},
            {"-o,--output", "FILE",
             "The workload to write, if not KERNEL.yaml beside the kernel; - is standard output",
             &output_},
            {"--force", "", "Replace a file that is already there", &force_}};
  }

  ExitStatus run() override {
    if (output_.empty())
      output_ = std::filesystem::path{kernel_}.replace_extension(".yaml").string();
    refuse_clashes({output_}, {kernel_});
    defer_interrupt();  // so that a compiler's files are cleared away
    const std::string workload = starter_workload(kernel_, output_);
    if (interrupted()) return ExitStatus::interrupted;

    std::error_code ignored;
    if (!force_ && output_ != "-" && std::filesystem::is_regular_file(output_, ignored)) {
      throw InputError{Place{output_}, "the file is already there",
                       "name another with -o, or replace it with --force"};
    }
    write_file(output_, workload);
    if (output_ != "-") {
      print(fmt::format("Wrote {0}. Check its guesses, then run:\n  sim rtx4090 {0}\n", output_));
    }
    return ExitStatus::success;
  }

 private:
  std::string kernel_;
  std::string output_;
  bool force_ = false;
};

const Register<Command, InitCommand> kInit{"init",
                                           "Write a starter workload from a kernel's signature"};

}  // namespace
}  // namespace warpsim
