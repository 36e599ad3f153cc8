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

const KeyInfo* Machine::find_key(std::string_view key) const {
  // A report asks for the same few keys for every launch, so where each was last is tried first.
  thread_local std::array<std::size_t, 1024> last_places{};
  std::size_t& place = last_places[std::hash<std::string_view>{}(key) % last_places.size()];
  if (place >= keys.size() || keys[place].name != key) {
    place = std::ranges::find(keys, key, &KeyInfo::name) - keys.begin();
  }
  return place < keys.size() ? &keys[place] : nullptr;
}

std::vector<std::string> Machine::keys_that_choose(const Plugin::Policy& policy) const {
  std::vector<std::string> chosen = policy.keys;
  std::erase_if(chosen, [&](const std::string& name) {
    const KeyInfo* key = find_key(name);
    return key == nullptr || key->value != Value{policy.name};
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
