// The commands' declarations as text for people: `--help`, and the manual's page of options.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.h"

namespace warpsim {

std::string spelling_of(
    const Argument& argument);  // "CONFIG", "--json FILE" or "-o, --output FILE"
std::string usage_of(const std::string& command, const std::vector<Argument>& arguments);
std::string help_of(const std::string& usage, const std::string& summary,
                    const std::vector<Argument>& arguments);

std::string options_page();  // docs/options.md

}  // namespace warpsim
