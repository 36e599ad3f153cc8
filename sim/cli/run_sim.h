// The whole of `sim` as a function, for the processes that a sweep forks. It is in main.cpp.
#pragma once

#include <string>
#include <vector>

namespace warpsim {

// `words` follow the program's name. Reports errors on standard error, and returns the exit status.
int run_sim(std::vector<std::string> words);

}  // namespace warpsim
