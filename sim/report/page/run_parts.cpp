#include "report/page/run_parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/text.h"

namespace warpsim::page {

Subject::Subject(const Results& run, const KernelShare& share, std::size_t index)
    : results{run},
      machine{run.machine},
      kernel{share},
      rank{index},
      id{"k" + std::to_string(index)},
      metrics{machine, kernel.launches},
      bounds{bounds_of(machine, kernel.launches)} {
  // A program that was cut short by its own fault gets no verdict on its speed.
  if (!is_partial(run.status) || !is_failure(run.status))
    verdict = verdict_of(run, kernel.launches);
  if (kernel.longest->profile >= 0) profile = &run.profile.kernels.at(kernel.longest->profile);
}

std::string Subject::line_id(SourceLine where) const {
  return fmt::format("{}-f{}-l{}", id, where.file, where.line);
}

std::uint64_t StallGroup::cycles_in(const StallCycles& stalls) const {
  std::uint64_t cycles = 0;
  for (const Stall state : states) cycles += stalls.of(state);
  return cycles;
}

const std::vector<StallGroup>& stall_groups() {
  static const std::vector<StallGroup> kGroups = [] {
    using enum Stall;
    std::vector<StallGroup> groups{
        {"Issuing or ready", chart::kGreen, {selected, not_selected}},
        {"Arithmetic", chart::kOrange, {wait, math_pipe_throttle}},
        {"Shared, constant, slow pipes", chart::kSky, {short_scoreboard, mio_throttle}},
        {"Global memory", chart::kBlue, {long_scoreboard, lg_throttle}},
        {"Barriers, fences", chart::kPink, {barrier, membar}},
        {"Branches, fetch", chart::kYellow, {branch_resolving, no_instruction, imc_miss}}};
    StallGroup other{"Other", chart::kGrey};
    for (int state = 0; state < kStallCount; ++state) {
      other.states.push_back(static_cast<Stall>(state));
    }
    for (const StallGroup& group : groups) {
      for (const Stall state : group.states) std::erase(other.states, state);
    }
    groups.push_back(other);
    return groups;
  }();
  return kGroups;
}

chart::Colour level_colour(std::string_view level) {
  if (level == "shared") return chart::kPink;
  if (level == "l1") return chart::kGreen;
  if (level == "l2") return chart::kOrange;
  return level == "l3" ? chart::kSky : chart::kBlue;
}

Markup meter_part(double share, chart::Colour colour) {
  constexpr double kLeastSeen = 0.003;
  if (!(share >= kLeastSeen)) return {};
  return tag("i",
             {{"class", "c" + std::to_string(colour)},
              {"style", fmt::format("width:{:.1f}%", 100 * std::min(share, 1.0))}},
             {});
}

Markup meter(double share, chart::Colour colour) {
  return tag("div", {{"class", "meter track"}}, meter_part(share, colour));
}

std::string quantity_text(double number, std::string_view unit) {
  std::string text = with_prefix(number, unit);
  const std::size_t prefix = text.size() - unit.size() - 1;
  return text[prefix] == 'u' ? text.replace(prefix, 1, "µ") : text;
}

std::string duration_text(Figure microseconds) {
  return microseconds ? quantity_text(*microseconds / 1e6, "s") : "";
}

std::string size_text(double bytes) {
  return bytes < 1000 ? fmt::format("{:.0f} B", bytes) : with_prefix(bytes, "B");
}

std::string title_of(const Bound& bound) {
  std::string title = bound.title.substr(bound.title.starts_with("the ") ? 4 : 0);
  if (title[0] >= 'a' && title[0] <= 'z') title[0] += 'A' - 'a';
  return title;
}

chart::Layout untitled(const std::string& title, double plot_height, double width) {
  return {.title = title, .titled = false, .width = width, .plot_height = plot_height};
}

}  // namespace warpsim::page
