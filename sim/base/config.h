// A machine's settings, with the keys and counters that the model declares while it is built.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/counts.h"
#include "base/param.h"
#include "base/value.h"
#include "base/yaml.h"
#include "base/zero_pages.h"

namespace warpsim {

struct CounterInfo {
  std::string name;
  Unit unit = Unit::none;
  std::string doc;
};

class Config {
 public:
  Config() = default;  // the teaching machine
  Config(Config&&) = default;
  Config& operator=(Config&&) = default;

  // A path, or the name of a shipped machine. Follows `base:`.
  static Config load(const std::string& name_or_path);
  static Config parse(const std::string& yaml, const std::string& file = "config");

  void set(const std::string& assignment);  // "key=value", as after --set

  // How many may count at once. This comes before the model is built.
  void set_host_threads(int threads) { host_threads_ = threads; }

  const std::string& name() const { return name_; }
  const std::string& description() const { return description_; }

  // The last shipped machine in its chain of bases, and whether a key that can change a time has
  // been given another value since.
  const std::string& shipped_origin() const { return shipped_origin_; }
  bool differs_from_origin() const { return differs_; }

  // These are complete once the model is built.
  void refuse_unknown_keys() const;
  const std::deque<KeyInfo>& keys() const { return keys_; }  // in order of declaration
  const std::vector<CounterInfo>& counters() const { return counters_; }

  // Every counter's sum for one launch, zeros included. Clears them.
  Counts take_counts(LaunchSlot launch);

  // Where each host thread counts for a counter, for reading it during a run. A launch's count is
  // at [slot * kCountersPerPage].
  std::vector<const std::uint64_t*> cells_of(const std::string& counter) const;

 private:
  friend class Scope;

  struct Setting {
    YamlNode node;
    int order = 0;  // later settings override earlier ones
  };
  static constexpr std::size_t kCellsOfThread = kCountersPerPage * kLaunchSlots;  // in a page

  // Valid until the next call. Every SM declares the same names again, so this allocates nothing.
  const std::string& spell(const std::string& prefix, std::string_view name) {
    spelling_ = prefix;
    if (!prefix.empty()) spelling_ += '.';
    return spelling_ += name;
  }
  std::uint64_t* first_cell(std::size_t counter) const {
    return pages_[counter / kCountersPerPage].data() + counter % kCountersPerPage;
  }
  void read(const YamlNode& document, std::vector<std::string>& chain);
  void read_base(const YamlNode& base, std::vector<std::string>& chain);
  void flatten(const YamlNode& node, const std::string& name, int first_order);
  void keep(const std::string& name, const YamlNode& node);

  std::string name_ = "teaching";
  std::string description_;
  std::string file_;
  std::string shipped_origin_ = "teaching";
  bool differs_ = false;
  std::map<std::string, Setting> settings_;
  int next_order_ = 0;
  std::optional<Clock> core_clock_;

  std::deque<KeyInfo> keys_;
  std::unordered_map<std::string, KeyInfo*> key_index_;
  std::vector<CounterInfo> counters_;
  std::unordered_map<std::string, std::size_t> counter_index_;
  Counts zeros_;                     // of all of them, as of the last take_counts()
  std::vector<std::size_t> places_;  // where each counter is in that
  std::string spelling_;
  int host_threads_ = 1;
  std::vector<ZeroArray<std::uint64_t>> pages_;  // each by thread, then launch, then counter
};

}  // namespace warpsim
