#include "cli/command.h"

#include <algorithm>

#include "base/config.h"

namespace warpsim {

const std::vector<PolicyEntry>& commands() { return policies_of(typeid(Command)); }

const PolicyEntry* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &PolicyEntry::name);
  return found != commands().end() ? &*found : nullptr;
}

std::unique_ptr<Command> make_command(const PolicyEntry& entry) {
  Config no_keys;
  const Command::Context context;
  return std::unique_ptr<Command>{static_cast<Command*>(entry.make(Scope{no_keys}, &context))};
}

}  // namespace warpsim
