// Keeps a command from writing over what it reads, or twice to one file. Throws InputError.
#pragma once

#include <string>
#include <vector>

namespace warpsim {

// For the inputs that are known already. Those that they name are left to refuse_to_read().
void refuse_clashes(const std::vector<std::string>& outputs,
                    const std::vector<std::string>& inputs);

}  // namespace warpsim
