// A command's arguments as plain data, so that only arguments.cpp includes the parsing library.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"

namespace warpsim {

// A bool is a flag, a string takes one value, and a vector takes a value each time it is given
// (or, if positional, all those that remain). A string stays as it was if nothing is given.
using ArgumentTarget = std::variant<bool*, std::string*, std::vector<std::string>*>;

struct Argument {
  // "CONFIG" for a positional one, else "--json" or "-o,--output". A last one named "--" takes all
  // that follows it, but for as many words as are missing among the positional ones.
  std::string name;
  std::string value_name;  // "FILE"; empty for a flag or a positional argument
  std::string help;
  ArgumentTarget target;
  bool required = false;
};

inline bool is_positional(const Argument& argument) { return !argument.name.starts_with('-'); }

inline bool repeats(const Argument& argument) {
  return std::holds_alternative<std::vector<std::string>*>(argument.target);
}

inline bool takes_rest(const std::vector<Argument>& arguments) {
  return !arguments.empty() && arguments.back().name == "--";
}

// Fills the targets from the words after the command's name. Returns false if they asked for help,
// which has then been shown. Throws InputError.
bool parse_arguments(const std::string& command, const std::string& summary,
                     std::vector<Argument> arguments, std::vector<std::string> words);

// A mistake on the command line as a whole.
InputError usage_error(const std::string& message, const std::string& hint = {});

// A whole number such as "1000" or "1e6", given after `flag`.
std::uint64_t parse_count(const std::string& flag, const std::string& text, std::int64_t least);

}  // namespace warpsim
