#include "simulator/sampling/machine_share.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "memory/packet.h"
#include "report/analysis/capabilities.h"

namespace warpsim::sampling {
namespace {

int nearest_count(double wanted) { return std::max(1, static_cast<int>(std::lround(wanted))); }

MachineShare share_of(const Machine& machine, int sms) {
  MachineShare share{sms, sms / setting(machine, "sm.count")};
  const double slices = setting(machine, "l2.slices") * share.part;
  const double channels = setting(machine, "dram.channels") * share.part;
  // A share's SMs may all use one private partition, but still reach across to the joined ones.
  const bool are_private = setting(machine, "l3.enabled") != 0;
  share.partitions =
      nearest_count(setting(machine, "l2.partitions") * (are_private ? share.part : 1));
  share.slices = share.partitions * nearest_count(slices / share.partitions);
  share.channels = nearest_count(channels);
  share.cache_part = share.part;
  share.l2_speed = slices / share.slices;
  share.dram_speed = channels / share.channels;
  share.mismatch = std::max(std::abs(share.dram_speed - 1), std::abs(share.l2_speed - 1) * 3 / 4);
  return share;
}

}  // namespace

MachineShare choose_share(const Machine& machine, int least_sms) {
  const int all = static_cast<int>(setting(machine, "sm.count"));
  MachineShare best = share_of(machine, std::min(least_sms, all));
  for (int sms = best.sms + 1; sms <= std::min(all, least_sms * 3 / 2); ++sms) {
    const MachineShare other = share_of(machine, sms);
    if (other.mismatch < best.mismatch) best = other;
  }
  return best;
}

void widen_dram(MachineShare& share, const Machine& machine, double times) {
  share.dram_times = std::clamp(times, 1.0, 1 / share.part);
  const double channels = setting(machine, "dram.channels") * share.part * share.dram_times;
  share.channels = nearest_count(channels);
  share.dram_speed = channels / share.channels;
}

Config config_of(const MachineShare& share, const Machine& machine) {
  Config config;
  for (const KeyInfo& key : machine.keys) {
    config.set(fmt::format("{}={}", key.name, format_value(key.asked, key.unit)));
  }
  const auto set = [&](std::string_view name, double number) {
    const KeyInfo& key = *machine.find_key(name);
    number = std::clamp(number, key.range.least, key.range.most);
    const Value value = std::holds_alternative<double>(key.value)
                            ? Value{number}
                            : Value{std::int64_t{std::llround(number)}};
    config.set(fmt::format("{}={}", name, format_value(value, key.unit)));
  };
  const auto scale = [&](std::string_view name, double times) {
    set(name, setting(machine, name) * times);
  };
  set("sm.count", share.sms);
  scale("dispatch.rate", share.part);
  set("l2.partitions", share.partitions);
  set("l2.slices", share.slices);
  set("dram.channels", share.channels);
  scale("l2.clock_mhz", share.l2_speed);
  scale("l2.mshrs", share.l2_speed * share.dram_times);
  scale("l2.waiting_requests", share.l2_speed);
  scale("dram.clock_mhz", share.dram_speed);
  for (const char* key : {"dram.t_rrd", "dram.t_faw"}) scale(key, 1 / share.dram_speed);
  // The parts of L3 run on L2's clock, but go with the channels.
  scale("l3.width", share.dram_speed / share.l2_speed);

  const auto size = [&](const std::string& level, int parts, double times) {
    const double one_set = setting(machine, level + ".ways") * kLineBytes * parts;
    set(level + ".size", std::max(one_set, setting(machine, level + ".size") * times));
  };
  const bool has_l3 = setting(machine, "l3.enabled") != 0;
  size("l2", share.slices, has_l3 ? share.part : share.cache_part);
  size("l3", share.channels, share.cache_part);
  return config;
}

}  // namespace warpsim::sampling
