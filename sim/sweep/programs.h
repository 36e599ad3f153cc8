// The inputs of a sweep that are CUDA programs.
#pragma once

#include <string>

#include "simulator/run_input.h"
#include "sweep/plan.h"

namespace warpsim::sweep {

bool is_program_input(const Input& input);

// Its parameters are those that its arguments and flags name. Throws InputError.
InputOutline outline_program(const Input& input);

// Warns of the parameter's values that a program would get and may misread, such as 4e3.
void warn_of_arguments(const std::vector<Input>& inputs, const Setting& param);

// Puts the run's parameters into its arguments and flags.
void make_program_run(const Input& input, Run& run);

// For --work-folder: NAME.work, emptied, for a point whose file is NAME.json. Else a temporary one.
std::string fresh_work_folder(const std::string& point_file);

}  // namespace warpsim::sweep
