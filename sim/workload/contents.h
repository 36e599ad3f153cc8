// The ways of saying what a buffer holds, which `init` and `expect` share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workload/names.h"

namespace warpsim {

// Refuses a description with unknown keys, or with keys that do not go together.
void check_contents(const YamlNode& contents, std::vector<std::string> other_keys = {});
void parse_formulas(const YamlNode& contents);  // only to find their mistakes early

// How many elements a list of values or a file gives. Empty for the other kinds.
std::optional<std::int64_t> count_contents(const YamlNode& contents, const ElementType& type,
                                           const Names& names);

// Sets every element of `buffer`, which starts out zero.
void fill_contents(const Buffer& buffer, const YamlNode& contents, const Names& names);

}  // namespace warpsim
