// A sweep's page: how it went, its plots, its failures and its table.
#include "report/sweep_page.h"
#include "report/host_signs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/error.h"
#include "report/chart/axis.h"
#include "report/page/document.h"
#include "report/page/sweep_plots.h"
#include "report/text.h"

namespace warpsim {
namespace page {
namespace {

constexpr std::size_t kMostTableRows = 5000;
constexpr std::size_t kMostFailuresListed = 200;
constexpr std::size_t kMostPointsNamed = 20;  // for one reason
constexpr std::size_t kSlicesIfChosen = 4;
constexpr std::size_t kSlicesIfAsked = 16;

// Letters, digits, '.', '_' and '-', in one case, as some file systems know only one.
std::string file_stem(std::string_view words) {
  std::string stem;
  for (const char c : words.substr(0, 120)) {
    const char lower = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if ((lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '.' || c == '_') {
      stem += lower;
    } else if (!stem.ends_with('-')) {
      stem += '-';
    }
  }
  return stem.substr(0, stem.find_last_not_of("-.") + 1);
}

class SweepPageWriter {
 public:
  explicit SweepPageWriter(const SweepTable& table) : table_{table}, data_{table} {
    all_.resize(table.rows.size());
    std::iota(all_.begin(), all_.end(), 0);
    varying_ = data_.varying(all_);
  }

  SweepPage write() {
    Document document{table_.title.empty() ? "Sweep" : table_.title, subtitle()};
    document.add(summary());
    document.add_section("plots", "Plots", plots());
    document.add_section("failures", "Points without a result", failures());
    document.add_section("points", "Points", points());
    page_.html = document.html();
    return std::move(page_);
  }

 private:
  std::string subtitle() const {
    std::string text = counted(all_.size(), "point");
    for (const Dimension* dimension : varying_) {
      text += fmt::format("{}{} ({})", dimension == varying_.front() ? " over " : ", ",
                          dimension->name, dimension->values.size());
    }
    const std::string shared = data_.shared_settings(all_);
    return shared.empty() ? text : shared + ": " + text;
  }

  Markup summary() const {
    std::map<std::string, std::size_t> statuses;
    for (const SweepRow& row : table_.rows) ++statuses[row.status];
    Markup text;
    if (!std::all_of(table_.rows.begin(), table_.rows.end(), is_finished)) {
      std::string counts;
      for (const auto& [status, count] : statuses) {
        counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", with_commas(count), status);
      }
      text += banner(data_.finished().empty() ? Tone::bad : Tone::warning,
                     Markup{"Not every point has a result: " + counts + ". "} +
                         tag("a", {{"href", "#failures"}}, "See why."));
    }
    if (data_.truncated() > 0) {
      text += banner(Tone::warning,
                     counted(data_.truncated(), "point") +
                         " stopped at a limit. Such points are on no Pareto front, and in other "
                         "plots only if no point of their input ran to the end.");
    }
    std::size_t sampled = 0;
    double worst = 0;
    for (const SweepRow& row : table_.rows) {
      const std::optional<double> error = sampling_error(table_, row);
      sampled += error ? 1 : 0;
      worst = std::max(worst, error.value_or(0));
    }
    if (sampled > 0) {
      text +=
          banner(Tone::warning,
                 fmt::format("Sampled: the figures of {} are projections, with estimated errors "
                             "of up to {} in their times.",
                             counted(sampled, "point"), percent(worst)));
    }
    return text + fastest();
  }

  Markup fastest() const {
    const std::string time = ranked_time(table_);
    Rows rows = data_.having(time);
    std::erase_if(rows, [&](std::size_t row) { return table_.rows[row].status != "ok"; });
    const Dimension* input = data_.dimension("input");
    const Dimensions settings = data_.free_of({input}, rows);
    if (settings.empty()) return {};
    const auto time_of = [&](std::size_t row) { return *data_.figure(row, time); };
    const char* heading = time == kProgramTime ? "Whole program's time" : "Time";
    Table table{{{"Input"}, {"Fastest point"}, {heading, true}, {"Slowest point's time", true}}};
    for (const Rows& group : grouped(rows, {input})) {
      const auto sooner = [&](std::size_t a, std::size_t b) { return time_of(a) < time_of(b); };
      const std::size_t best = *std::min_element(group.begin(), group.end(), sooner);
      const std::size_t worst = *std::max_element(group.begin(), group.end(), sooner);
      table.add_row({{table_.rows[best].input},
                     {data_.settings(best, settings)},
                     {with_prefix(time_of(best) / 1e6, "s")},
                     {with_prefix(time_of(worst) / 1e6, "s")}});
    }
    return wide_card({}, table.plain());
  }

  Markup plots() {
    const bool asked = !table_.plots.empty();
    Markup cards;
    std::size_t number = 0;
    for (const SweepPlot& request : asked ? table_.plots : default_plots(data_)) {
      ++number;
      std::string problem = problem_with(request, table_);
      std::vector<Drawn> pictures;
      if (problem.empty()) {
        const SweepPlot plot = completed(data_, request);
        pictures = draw_plot(data_, plot, asked ? kSlicesIfAsked : kSlicesIfChosen);
        plotted_.insert({plot.x, plot.y, plot.value});
        if (pictures.empty()) problem = why_empty(plot);
      }
      for (const Drawn& picture : pictures) cards += saved(picture);
      if (!asked || problem.empty()) continue;
      page_.warnings.push_back(
          fmt::format("plot {} ({}) cannot be drawn: {}", number,
                      printable(request.title.empty() ? request.kind : request.title), problem));
      cards += card(request.title.empty() ? request.kind : request.title,
                    tag("p", "This plot cannot be drawn: " + problem));
    }
    return classed("cards", cards);
  }

  std::string why_empty(const SweepPlot& plot) const {
    if (data_.finished().empty()) return "no point has a result";
    const bool pareto = plot.kind == "pareto";
    if (pareto && data_.truncated_among(data_.finished()) == data_.finished().size()) {
      return "no point ran to the end";
    }
    if (plot.kind == "heatmap" && plot.y.empty()) return "a heat map needs two names that vary";
    for (const std::string& name : {plot.x, plot.y, plot.value}) {
      const bool is_figure = pareto || data_.dimension(name) == nullptr;
      if (name.empty() || !is_figure || !data_.having(name).empty()) continue;
      return fmt::format("no finished point has a number for '{}'", printable(name));
    }
    return "no finished point has a value for each of its axes";
  }

  Markup saved(const Drawn& picture) {
    const std::string stem = file_stem(picture.name);
    std::string name = stem + ".svg";
    for (int copy = 2; !file_names_.insert(name).second; ++copy) {
      name = fmt::format("{}-{}.svg", stem, copy);
    }
    page_.pictures.push_back({name, picture.svg.str() + "\n"});
    const Markup note = Markup{picture.note + " "} + tag("a", {{"href", "plots/" + name}}, "SVG");
    return picture.wide ? wide_card({}, classed("scroll", picture.svg), note)
                        : card({}, picture.svg + picture.details, note);
  }

  // Points that failed for the same reason are listed together.
  Markup failures() const {
    std::map<std::pair<std::string, std::string>, Rows> by_reason;
    for (const std::size_t index : all_) {
      const SweepRow& row = table_.rows[index];
      if (!is_finished(row)) by_reason[{row.status, row.error}].push_back(index);
    }
    Table table{{{"Status"}, {"Reason"}, {"Points"}}};
    std::size_t listed = 0;
    for (const auto& [reason, rows] : by_reason) {
      if (++listed > kMostFailuresListed) break;
      Markup points;
      for (std::size_t at = 0; at < std::min(rows.size(), kMostPointsNamed); ++at) {
        points += tag("div", data_.settings(rows[at], varying_));
      }
      if (rows.size() > kMostPointsNamed) points += "and so on";
      table.add_row({{tag("span", {{"class", "bad"}}, reason.first)},
                     {tag("pre", reason.second)},
                     {rows.size() > 3 ? folded(counted(rows.size(), "point"), points) : points}});
    }
    return wide_card({}, table.plain(),
                     listed > kMostFailuresListed ? "results.csv has the other reasons." : "");
  }

  Markup points() const {
    std::vector<std::string> figures;
    const auto show = [&](const std::string& name) {
      if (data_.dimension(name) != nullptr || data_.having(name).empty()) return;
      if (std::count(figures.begin(), figures.end(), name) == 0) figures.push_back(name);
    };
    show("speedup");
    show(ranked_time(table_));
    for (const char* name : {"time_us", "cycles", "ipc", "bandwidth.dram"}) show(name);
    for (const std::string& name : plotted_) show(name);

    std::vector<Table::Column> columns;
    for (const Dimension* it : varying_) columns.push_back({it->name, it->numeric()});
    columns.push_back({"status"});
    for (const std::string& name : figures) columns.push_back({name, true});
    Table table{columns};
    for (std::size_t row = 0; row < std::min(all_.size(), kMostTableRows); ++row) {
      std::vector<Table::Cell> cells;
      for (const Dimension* dimension : varying_) {
        const int value = dimension->of_row[row];
        cells.push_back({value == Dimension::kAbsent ? "" : dimension->values[value],
                         data_.figure(row, dimension->name)});
      }
      const SweepRow& point = table_.rows[row];
      cells.push_back({is_finished(point) ? Markup{point.status_for_people()}
                                          : tag("span", {{"class", "bad"}}, point.status)});
      for (const std::string& name : figures) {
        const std::optional<double> value = data_.figure(row, name);
        cells.push_back({value ? chart::compact(*value) : "", value});
      }
      table.add_row(cells);
    }
    const std::string cut = all_.size() > kMostTableRows
                                ? "These are the first " + counted(kMostTableRows, "point") + ". "
                                : "";
    return wide_card({}, table.sortable(),
                     Markup{cut} + tag("a", {{"href", "results.csv"}}, "results.csv") +
                         " has every column in full. Click a heading to sort.");
  }

  const SweepTable& table_;
  SweepData data_;
  Rows all_;
  Dimensions varying_;
  std::set<std::string> plotted_;
  std::set<std::string> file_names_;
  SweepPage page_;
};

}  // namespace
}  // namespace page

SweepPage sweep_page(const SweepTable& table) { return page::SweepPageWriter{table}.write(); }

}  // namespace warpsim
