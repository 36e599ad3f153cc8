// What the commands that simulate have in common: a machine, an input, and where results go.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/input_arguments.h"
#include "cli/machine_arguments.h"
#include "cli/watching.h"

namespace warpsim {

class Simulation {
 public:
  explicit Simulation(InputArguments::Takes takes = InputArguments::Takes::any) : input_{takes} {}

  // The common arguments, with the command's `own` among them.
  std::vector<Argument> arguments(const std::vector<Argument>& own);

  // Runs the input, with a progress bar, and writes the results.
  ExitStatus run(RunOptions options) const;

 private:
  std::vector<std::string> output_paths(const RunOptions& options) const;
  Results simulate(RunOptions options, Watching& watching) const;

  MachineArguments machine_;
  InputArguments input_;
  std::string json_;
  std::string csv_;
  std::string html_;
  WatchArguments watch_;
  std::string host_threads_;
  std::string window_;
  bool verbose_ = false;
};

}  // namespace warpsim
