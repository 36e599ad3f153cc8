// A run's page: how it ended, each kernel from its verdict down to its source, then the whole run.
#include <fmt/core.h>

#include <algorithm>

#include "report/analysis/energy.h"
#include "report/page/run_parts.h"
#include "report/reports.h"

namespace warpsim {
namespace page {
namespace {

// Kernels are shown in full, heaviest first, until they have taken this much of the file.
constexpr std::size_t kKernelBytes = 1'000'000;
// After the first few, a kernel must have this share of the time.
constexpr std::size_t kKernelsAlwaysInFull = 5;
constexpr double kLeastShareInFull = 0.005;
constexpr std::size_t kMostKernelsListed = 200;
constexpr std::size_t kLongestName = 160;

Markup status_banners(const Results& results, const Metrics& total) {
  Markup banners;
  if (results.status != Status::ok) {
    const std::string headline = fmt::format(
        "Status: {}.{}", name_of(results.status),
        is_partial(results.status) ? " These figures cover only the part that ran." : "");
    banners += banner(is_failure(results.status) ? Tone::bad : Tone::warning, tag("b", headline),
                      results.message.empty() ? Markup{} : tag("pre", results.message));
  }
  if (const std::optional<Sampled>& sampled = total.sampled()) {
    banners += banner(Tone::warning, tag("b", "Sampled: " + sampled_text(results, *sampled) + "."),
                      " Every figure is a projection. Over time, what was skipped is spread evenly "
                      "at the end of its launch, and the DRAM banks show only what was timed on "
                      "the whole machine.");
  }
  if (results.launches.empty()) banners += banner(Tone::warning, "No kernel was started.");
  return banners;
}

Markup check_tile(const Results& results) {
  if (const std::optional<int> status = results.exit_status) {
    const bool good = *status == 0 && !is_failure(results.status);
    return tile("Exit status",
                tag("span", {{"class", good ? "good" : "bad"}}, std::to_string(*status)),
                "of the program");
  }
  if (!outputs_are_computed(results)) {
    return tile("Check", "Not made", "outputs were not checked: skipped blocks were not computed");
  }
  if (results.checks.empty()) return {};
  const Check sum = sum_of_checks(results, 40);
  const bool passed = sum.wrong == 0;
  std::string detail = (passed ? "" : with_commas(sum.wrong) + " wrong of ") +
                       counted(sum.checked, "element") + " of " + sum.buffer;
  Figure error;
  for (const Check& check : results.checks) {
    if (check.accuracy) error = std::max(error.value_or(0), check.accuracy->relative_rms_error);
  }
  if (error) detail += fmt::format("; relative RMS error {:.2g}", *error);
  return tile("Check",
              tag("span", {{"class", passed ? "good" : "bad"}}, passed ? "Passed" : "Failed"),
              detail);
}

Markup figure_tiles(const Machine& machine, const Metrics& metrics) {
  const std::uint64_t instructions = metrics.count("sm.warp_instructions");
  if (metrics.launches() == 0) return {};
  if (metrics.cycles() == 0) {
    return tile("Time", "Not timed", why_not_timed(metrics)) +
           tile("Warp instructions", with_commas(instructions)) +
           tile("FLOPs", with_commas(metrics.count("sm.flops")));
  }
  std::string cycles = counted(metrics.cycles(), "cycle");
  if (metrics.timed_launches() < metrics.launches()) {
    cycles += fmt::format(", in {} of {}", with_commas(metrics.timed_launches()),
                          counted(metrics.launches(), "launch"));
  }
  const Traffic dram = metrics.traffic().back();
  const double ipc = metrics.per_cycle("sm.warp_instructions").value_or(0);
  const double joules = energy_of(machine, metrics).value_or(Estimate{}).total;
  return tile("Time", duration_text(metrics.time_us()), cycles) +
         tile("Arithmetic", with_prefix(metrics.per_second("sm.flops").value_or(0), "FLOP/s"),
              counted(metrics.count("sm.flops"), "FLOP")) +
         tile("DRAM", with_prefix(dram.bytes_per_second.value_or(0), "B/s"),
              percent(ratio(dram.bytes_per_second, dram.peak)) + " of its peak") +
         tile("Instructions a cycle", three_figures(ipc),
              three_figures(ipc / machine.sm_count) + " in each SM") +
         tile("Energy, estimated", quantity_text(joules, "J"),
              "at " + quantity_text(ratio(1e6 * joules, metrics.time_us()).value_or(0), "W"));
}

struct Part {
  const char* id;
  const char* name;
  Markup content;
};

std::vector<Part> kernel_parts(const Subject& subject, SourceTexts& sources) {
  if (subject.metrics.cycles() == 0) return {};
  return {{"verdict", "Verdict",
           verdict_banner(subject, sources) +
               classed("cards", bounds_card(subject) + roofline_card(subject))},
          {"warps", "Warps", classed("cards", warp_cards(subject))},
          {"memory", "Memory", classed("cards", memory_cards(subject))},
          {"source", "Source", classed("cards", source_card(subject, sources))},
          {"energy", "Energy", classed("cards", energy_cards(subject))},
          {"counters", "Counters", classed("cards", counters_card(subject))}};
}

Markup folded_kernel(const Subject& subject, SourceTexts& sources) {
  Markup links;
  Markup parts;
  for (const Part& part : kernel_parts(subject, sources)) {
    if (part.content.empty()) continue;
    const std::string id = subject.id + "-" + part.id;
    links += tag("a", {{"href", "#" + id}}, part.name);
    parts += tag("h2", {{"id", id}}, part.name) + part.content;
  }
  if (parts.empty()) return {};
  const Markup summary = tag("b", shortened_name(subject.kernel.longest->name, kLongestName)) +
                         tag("span", counted(subject.kernel.launches.size(), "launch") + ", " +
                                         duration_text(subject.metrics.time_us()));
  const Markup tiles = classed("tiles", figure_tiles(subject.machine, subject.metrics));
  return tag(
      "div", {{"class", "kernel"}},
      folded(summary, tag("div", {{"id", subject.id}}, classed("links", links) + tiles + parts),
             subject.rank == 0));
}

double weight_of_all(const std::vector<KernelShare>& kernels) {
  double whole = 0;
  for (const KernelShare& kernel : kernels) whole += static_cast<double>(kernel.weight);
  return whole;
}

// `in_full` says which of them have a part of their own to link to.
Markup kernel_table(const std::vector<Subject>& subjects, const std::vector<bool>& in_full,
                    const std::vector<KernelShare>& all, bool timed) {
  const double whole = weight_of_all(all);
  std::vector<Table::Column> columns{{"Kernel"},
                                     {"Launches", true},
                                     {timed ? "Time" : "Warp instructions", true},
                                     {"Share", true},
                                     {""}};
  if (timed) columns.insert(columns.end(), {{"Limiter"}, {"Bound over time", true}, {"Top cause"}});
  Table table{columns};
  for (const Subject& subject : subjects) {
    const KernelShare& kernel = subject.kernel;
    const Markup name = shortened_name(kernel.longest->name, kLongestName);
    const double share = ratio(kernel.weight, whole).value_or(0);
    std::vector<Table::Cell> cells{
        {classed("name",
                 in_full[subject.rank] ? tag("a", {{"href", "#" + subject.id}}, name) : name)},
        {with_commas(kernel.launches.size()), kernel.launches.size()},
        {timed ? duration_text(subject.metrics.time_us()) : with_commas(kernel.weight), share},
        {percent(share), share},
        {meter(share, kernel_colour(subject.rank)), share}};
    if (const std::optional<Verdict>& verdict = subject.verdict; verdict && subject.bounds) {
      cells.insert(cells.end(), {{title_of(subject.bounds->limiter())},
                                 {percent(verdict->share_of_bound), verdict->share_of_bound},
                                 {verdict->findings.empty() ? "" : verdict->findings[0].title}});
    }
    table.add_row(cells);
  }
  std::string note;
  if (timed && std::count(in_full.begin(), in_full.end(), false) > 0) {
    note = "The heaviest timed kernels are shown in full below; --launches picks out any other. ";
  }
  if (subjects.size() < all.size()) {
    note += counted(all.size() - subjects.size(), "lighter kernel") + " are not listed.";
  }
  return classed("cards", wide_card({}, table.sortable(), note));
}

void add_kernels(Document& document, const std::vector<Subject>& subjects,
                 const std::vector<KernelShare>& all, bool timed) {
  SourceTexts sources;
  if (subjects.size() == 1) {
    for (const Part& part : kernel_parts(subjects.front(), sources)) {
      document.add_section(part.id, part.name, part.content);
    }
    return;
  }
  Markup kernels;
  std::vector<bool> in_full;
  const double least_weight = kLeastShareInFull * weight_of_all(all);
  for (const Subject& subject : subjects) {
    const bool has_room = kernels.str().size() < kKernelBytes;
    const bool matters = subject.rank < kKernelsAlwaysInFull ||
                         static_cast<double>(subject.kernel.weight) >= least_weight;
    const Markup kernel = has_room && matters ? folded_kernel(subject, sources) : Markup{};
    in_full.push_back(!kernel.empty());
    kernels += kernel;
  }
  document.add_section("kernels", "Kernels", kernel_table(subjects, in_full, all, timed) + kernels);
}

std::string run_page(const Results& results) {
  const Machine& machine = results.machine;
  const Metrics total{machine, results.launches};
  const std::vector<KernelShare> kernels = kernels_by_weight(results, total.timed());
  std::vector<Subject> subjects;
  subjects.reserve(std::min(kernels.size(), kMostKernelsListed));
  for (std::size_t rank = 0; rank < std::min(kernels.size(), kMostKernelsListed); ++rank) {
    subjects.emplace_back(results, kernels[rank], rank);
  }

  const std::string what = kernels.size() == 1
                               ? shortened_name(kernels[0].longest->name, kLongestName)
                               : counted(kernels.size(), "kernel");
  Document document{shortened(results.input, kLongestName) + " on " + machine.name,
                    fmt::format("{} of {}, on {} at {:g} MHz", counted(total.launches(), "launch"),
                                what, counted(machine.sm_count, "SM"), machine.clock_mhz)};
  document.add(status_banners(results, total) +
               classed("tiles", figure_tiles(machine, total) + check_tile(results)));
  document.add_section("program", "Program", program_part(results));
  add_kernels(document, subjects, kernels, total.timed());
  document.add_section("time", "Over time", classed("cards", series_cards(results)));
  document.add_section("banks", "DRAM banks", classed("cards", dram_bank_cards(results)));
  document.add_section("launches", "Launches", classed("cards", launch_cards(results, subjects)));
  document.add_section("machine", "Machine", classed("cards", machine_cards(machine)));
  return document.html();
}

}  // namespace
}  // namespace page

void write_html(const Results& results, const Sink& sink) { sink(page::run_page(results)); }

}  // namespace warpsim
