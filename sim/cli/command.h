// A command of `sim`. Each is one file in this folder, which ends in a line such as
//
//   const Register<Command, PrintCommand> kPrint{"print", "Show a recording as text"};
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/registry.h"
#include "cli/arguments.h"

namespace warpsim {

enum class ExitStatus {
  success = 0,
  program_failed = 1,  // a wrong result, a fault or a deadlock
  bad_input = 2,
  internal_error = 70,
  interrupted = 130,
};

class Command {
 public:
  struct Context {};

  virtual ~Command() = default;

  // Their targets are filled in before run() is called.
  virtual std::vector<Argument> arguments() = 0;

  // Bad input throws InputError.
  virtual ExitStatus run() = 0;
};

const std::vector<PolicyEntry>& commands();
const PolicyEntry* find_command(std::string_view name);  // null if there is none
std::unique_ptr<Command> make_command(const PolicyEntry& entry);

}  // namespace warpsim
