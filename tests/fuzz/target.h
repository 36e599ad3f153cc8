// A fuzz target gives any bytes to one of our parsers, and uses what that makes of them. It may
// throw InputError; anything else is a finding. It starts no process and writes only to scratch().
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/scratch.h"

namespace warpsim::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  void (*run)(const std::string& input);
  Seeds (*seeds)();  // made from files in the repository
};

std::map<std::string, Target>& targets();

struct AddTarget {
  AddTarget(const char* name, Target target) { targets().emplace(name, target); }
};

const Scratch& scratch();

// The small files with that ending under some folders of the repository, in order of their paths.
Seeds files_in(const std::vector<std::string>& folders, const std::string& ending);

// The string literals in those folders' C++ files, which hold most of what the unit tests parse.
Seeds literals_in(const std::vector<std::string>& folders);

// Whether a formula has a loop and a large number. Users may ask for minutes of such work.
bool may_loop_for_long(const std::string& text);

Seeds operator+(Seeds first, const Seeds& second);

}  // namespace warpsim::fuzz
