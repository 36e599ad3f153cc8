// The terminal report: what ran on what, whether it was right and how long it took, then gauges,
// and last the verdict.
#include <fmt/core.h>

#include <algorithm>

#include "report/analysis/energy.h"
#include "report/reports.h"
#include "report/summary.h"
#include "report/text_sections.h"

namespace warpsim {
namespace {

constexpr std::size_t kFactLabel = 11;
constexpr std::size_t kFactWidth = kScreenColumns - kFactLabel;
constexpr std::size_t kMostKernels = 3;
constexpr std::ptrdiff_t kScreenLines = 32;
constexpr std::ptrdiff_t kProgramLines = 10;  // more, where the host did more than launch

std::string fact(std::string_view label, std::string_view text) {
  return fmt::format("{:<{}}{}\n", label, kFactLabel, shortened(text, kFactWidth));
}

std::string inked_fact(std::string_view label, std::string_view text, Ink ink, Look look) {
  return fmt::format("{:<{}}{}\n", label, kFactLabel,
                     inked(shortened(text, kFactWidth), ink, look));
}

std::string title_line(const Results& results, Look look) {
  const Machine& machine = results.machine;
  const std::string where = fmt::format(" on {}", shortened(machine.name, 24));
  const std::string size =
      fmt::format(" ({} at {:g} MHz)", counted(machine.sm_count, "SM"), machine.clock_mhz);
  const std::string input = shortened(results.input, kScreenColumns - where.size() - size.size());
  return inked(input + where, Ink::bold, look) + size + "\n";
}

// Loading a plug-in chooses none of its policies, which is easy to forget.
std::string plugin_lines(const Machine& machine, Look look) {
  std::string text;
  for (const Plugin& plugin : machine.plugins) {
    const std::string file = printable(plugin.file.substr(plugin.file.rfind('/') + 1));
    std::string chosen;
    for (const Plugin::Policy& policy : plugin.policies) {
      for (const std::string& key : machine.keys_that_choose(policy)) {
        chosen += fmt::format(" {}={}", key, policy.name);
      }
    }
    const Plugin::Policy& first = plugin.policies.front();
    text += chosen.empty() ? inked_fact("Plug-in",
                                        fmt::format("{} is unused; add --set {}={}", file,
                                                    first.keys.front(), first.name),
                                        Ink::bold, look)
                           : fact("Plug-in", fmt::format("{}:{}", file, chosen));
  }
  return text;
}

std::string partial_line(const Results& results, Look look) {
  if (!is_partial(results.status)) return {};
  const bool explained = results.status == Status::truncated && !results.message.empty();
  std::string reason{name_of(results.status)};
  if (explained) reason += ": " + results.message;
  if (is_failure(results.status)) reason = "the run ended in a " + reason;
  return inked_fact("PARTIAL", reason, is_failure(results.status) ? Ink::red : Ink::yellow, look);
}

std::string sampled_line(const Results& results, const Metrics& total, Look look) {
  if (!total.sampled()) return {};
  return inked_fact("SAMPLED", sampled_text(results, *total.sampled()), Ink::yellow, look);
}

std::string check_line(const Results& results, Look look) {
  if (const std::optional<int> status = results.exit_status) {
    const bool broke_off = is_failure(results.status) && is_partial(results.status);
    const std::string lead =
        broke_off ? fmt::format("FAILED with a {}; ", name_of(results.status)) : "";
    return inked_fact("Check", fmt::format("{}the program's exit status is {}", lead, *status),
                      *status == 0 && !broke_off ? Ink::green : Ink::red, look);
  }
  if (!outputs_are_computed(results)) {
    return inked_fact("Check", "outputs were not checked, as skipped blocks were not computed",
                      Ink::yellow, look);
  }
  if (results.checks.empty()) {
    return fact("Check", is_partial(results.status) ? "not made, as the run did not finish"
                                                    : "none: the input expects no values");
  }
  const Check sum = sum_of_checks(results, kFactWidth);
  const std::string sample = sum.checked < sum.elements ? with_commas(sum.checked) + " of " : "";
  const std::string lead =
      sum.wrong > 0 ? fmt::format("FAILED: {} wrong of {} checked in ", with_commas(sum.wrong),
                                  with_commas(sum.checked))
                    : fmt::format("passed: {}{} of ", sample, counted(sum.elements, "element"));
  const std::size_t room = kFactWidth - std::min(kFactWidth, lead.size());
  return inked_fact("Check", lead + sum_of_checks(results, room).buffer,
                    sum.wrong > 0 ? Ink::red : Ink::green, look);
}

// Names the keys whose value the model had to round.
std::string rounding_line(const Machine& machine) {
  std::vector<std::string> keys;
  for (const KeyInfo& key : machine.keys) {
    if (key.value == key.asked) continue;
    keys.push_back(fmt::format("{} to {}", key.name, format_value(key.value, key.unit)));
  }
  return keys.empty() ? "" : fact("Rounded", listed(keys, kFactWidth));
}

// "; an estimated 1.20 mJ at 130 W", or nothing.
std::string energy_note(const Machine& machine, const Metrics& total) {
  const std::optional<Estimate> energy = energy_of(machine, total);
  if (!energy || energy->total == 0 || total.cycles() == 0) return {};
  return fmt::format("; an estimated {} at {}", with_prefix(energy->total, "J"),
                     with_prefix(ratio(1e6 * energy->total, total.time_us()).value_or(0), "W"));
}

std::string time_lines(const Machine& machine, const Metrics& total) {
  std::string time = "not timed: " + why_not_timed(total);
  if (total.timed()) {
    time = fmt::format("{}, {}", counted(total.cycles(), "cycle"),
                       with_prefix(total.time_us().value_or(0) / 1e6, "s"));
    if (total.timed_launches() < total.launches()) {
      time += fmt::format(", in {} of {}", with_commas(total.timed_launches()),
                          counted(total.launches(), "launch"));
    }
    const std::string energy = energy_note(machine, total);
    if (time.size() + energy.size() <= kFactWidth) time += energy;
  }
  const std::string work =
      fmt::format("{}, {}", counted(total.count("sm.warp_instructions"), "warp instruction"),
                  counted(total.count("sm.flops"), "FLOP"));
  return fact("Time", time) + fact("Work", work);
}

// How wrong the number formats made each buffer that has a reference.
std::string error_lines(const Results& results) {
  std::string text;
  for (const Check& check : results.checks) {
    if (!check.accuracy) continue;
    text += fact(text.empty() ? "Error" : "",
                 fmt::format("{} against FP64: {:.3g} relative RMS, {:.3g} at most",
                             shortened(check.buffer, 12), check.accuracy->relative_rms_error,
                             check.accuracy->max_error));
  }
  return text;
}

std::string launch_lines(const Machine& machine, const LaunchResult& launch) {
  std::string limit = launch.occupancy.limit;
  std::replace(limit.begin(), limit.end(), '_', ' ');
  const Figure achieved = Metrics{machine, std::span{&launch, 1}}.achieved_occupancy();
  const std::string most = percent(theoretical_occupancy(machine, launch.occupancy));
  return fact("Launch", launch_text(launch, kFactWidth)) +
         fact("Occupancy",
              fmt::format("{}; {} fit{} an SM, limited by {}",
                          achieved ? percent(achieved) + " of " + most : most + " at most",
                          counted(launch.occupancy.blocks_per_sm, "block"),
                          launch.occupancy.blocks_per_sm == 1 ? "s" : "", limit));
}

// The heaviest kernel in full, and the next few in a line each.
std::string kernel_lines(const Results& results, const std::vector<KernelShare>& kernels,
                         bool timed) {
  if (kernels.empty()) return fact("Kernel", "none was started");
  double all = 0;
  for (const KernelShare& kernel : kernels) all += static_cast<double>(kernel.weight);

  const auto summary = [&](const KernelShare& kernel) {
    std::string note =
        results.launches.size() > 1 ? ": " + counted(kernel.launches.size(), "launch") : "";
    if (kernels.size() > 1) {
      note += fmt::format(", {} of the {}", percent(ratio(static_cast<double>(kernel.weight), all)),
                          timed ? "cycles" : "instructions");
    }
    return shortened_name(kernel.longest->name, kFactWidth - note.size()) + note;
  };
  std::string text = fact("Kernel", summary(kernels.front()));
  text += launch_lines(results.machine, *kernels.front().longest);
  const std::size_t shown = kernels.size() > kMostKernels + 1 ? kMostKernels : kernels.size();
  for (std::size_t index = 1; index < shown; ++index) {
    text += fact(index == 1 ? "Others" : "", summary(kernels[index]));
  }
  if (shown < kernels.size()) {
    text += fact("", fmt::format("and {}; --csv lists every launch",
                                 counted(kernels.size() - shown, "more kernel")));
  }
  return text;
}

}  // namespace

std::string text_report(const Results& results, Look look) {
  const Machine& machine = results.machine;
  const Metrics total{machine, results.launches};
  const std::vector<KernelShare> kernels = kernels_by_weight(results, total.timed());
  std::string facts = title_line(results, look) + partial_line(results, look) +
                      sampled_line(results, total, look) + plugin_lines(machine, look) +
                      rounding_line(machine) + kernel_lines(results, kernels, total.timed()) +
                      check_line(results, look);
  if (total.launches() > 0) facts += time_lines(machine, total) + error_lines(results);
  if (total.timed() && !machine.validation.empty()) facts += fact("Accuracy", machine.validation);
  // A program that failed gets no verdict on its speed.
  const bool judged = !is_partial(results.status) || !is_failure(results.status);
  const std::optional<ProgramTime> program =
      involves_host(results) ? program_time_of(results) : std::nullopt;
  if (program) facts += program_section(*program, look);
  const std::string last = program && judged ? program_verdict(results, *program, look) : "";
  if (total.cycles() == 0) return facts + last;
  const std::optional<Bounds> bounds = bounds_of(machine, all_launches(results));
  const std::optional<Verdict> verdict = verdict_of(results, kernels.front().launches);
  if (!bounds || !verdict) return facts + last;
  facts += resources_section(machine, total, *bounds, look);

  // As much detail as the screen has room for.
  constexpr std::array<std::pair<std::size_t, std::size_t>, 7> kStallsAndFindings{
      {{5, 3}, {4, 3}, {3, 3}, {2, 3}, {2, 2}, {2, 1}, {1, 1}}};
  const std::string subject =
      kernels.size() > 1 || !last.empty() ? kernels.front().longest->name : "";
  std::string text;
  for (const auto& [stalls, findings] : kStallsAndFindings) {
    text = facts + stalls_section(machine, total, stalls, look);
    if (judged) text += verdict_section(*verdict, subject, findings, look);
    text += last;
    if (std::ranges::count(text, '\n') <= kScreenLines + (program ? kProgramLines : 0)) break;
  }
  return text;
}

}  // namespace warpsim
