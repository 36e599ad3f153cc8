#include "report/results.h"

#include <algorithm>

#include <array>

namespace warpsim {

std::string_view name_of(Status status) {
  constexpr std::array kNames{"ok",    "truncated", "wrong_result",
                              "fault", "deadlock",  "interrupted"};
  return kNames.at(static_cast<std::size_t>(status));
}

bool is_partial(Status status) { return status != Status::ok && status != Status::wrong_result; }

bool is_failure(Status status) {
  return status == Status::wrong_result || status == Status::fault || status == Status::deadlock;
}

std::vector<std::string> Machine::keys_that_choose(const Plugin::Policy& policy) const {
  std::vector<std::string> chosen = policy.keys;
  std::erase_if(chosen, [&](const std::string& name) {
    const auto key = std::ranges::find(keys, name, &KeyInfo::name);
    return key == keys.end() || key->value != Value{policy.name};
  });
  return chosen;
}

void attempt_output(Results& results, const std::function<void()>& write) {
  try {
    write();
  } catch (const InputError& error) {
    if (std::ranges::count(results.write_errors, error.what()) > 0) return;
    results.write_errors.emplace_back(error.what());
  }
}

bool outputs_are_computed(const Results& results) {
  return std::ranges::all_of(results.launches, [](const LaunchResult& launch) {
    return !launch.sampled || launch.sampled->outputs_computed;
  });
}

}  // namespace warpsim
