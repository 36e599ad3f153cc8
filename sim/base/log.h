// Messages on standard error. A clean run writes none.
#pragma once

#include <string_view>

namespace warpsim {

void log_warning(std::string_view message);  // once, however often an input gives cause
void log_info(std::string_view message);     // shown only after set_verbose(true)
void set_verbose(bool verbose);

}  // namespace warpsim
