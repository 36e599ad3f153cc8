#include "sweep/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "base/files.h"
#include "base/shipped.h"
#include "base/used_files.h"
#include "report/json.h"
#include "report/json_input.h"
#include "sweep/record.h"
#include "workload/cuda_compiler.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr int kFolderSchema = 1;
constexpr const char* kPlanFile = "sweep.json";
constexpr const char* kPictureList = "plots/.written";

constexpr std::pair<const char*, std::string SweepPlot::*> kPlotMembers[] = {
    {"kind", &SweepPlot::kind},     {"x", &SweepPlot::x},         {"y", &SweepPlot::y},
    {"series", &SweepPlot::series}, {"value", &SweepPlot::value}, {"title", &SweepPlot::title}};

bool is_there(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

Json text_or_null(const std::string& text) { return text.empty() ? Json{} : Json(text); }
std::string text_in(const Json& json) { return json.is_null() ? "" : json.get<std::string>(); }

Plan plan_from(const Json& json) {
  Plan plan{text_in(json.at("title")), json.at("swept").get<std::vector<std::string>>()};
  for (const auto& entry : json.at("baseline").items()) {
    plan.baseline.push_back({entry.key(), text_in(entry.value())});
  }
  for (const Json& entry : json.at("plots")) {
    SweepPlot& plot = plan.plots.emplace_back();
    for (const auto& [name, member] : kPlotMembers) plot.*member = entry.value(name, "");
  }
  for (const Json& entry : json.at("points")) {
    Point& point = plan.points.emplace_back();
    point = {text_in(entry.at("config")),
             text_in(entry.at("input")),
             text_in(entry.at("variant")),
             {},
             text_in(entry.at("file"))};
    for (std::size_t k = 0; k < plan.swept.size(); ++k) {
      point.values.push_back(text_in(entry.at("values").at(k)));
    }
  }
  return plan;
}

}  // namespace

Folder::Folder(const std::string& name) : name_{name}, root_{fs::absolute(name).string()} {
  while (root_.size() > 1 && root_.ends_with('/')) root_.pop_back();
  if (name == "-" || (is_there(root_) && !fs::is_directory(root_))) {
    throw InputError{{name}, "this is not a folder", "a sweep writes several files into -o DIR"};
  }
  // The plan is written first, so it is looked for last: another shard may be at work here.
  const bool occupied = is_there(path("results.csv")) || is_there(path("index.html"));
  if (is_there(path(kPlanFile))) {
    load();
  } else if (occupied) {
    throw InputError{{name},
                     "this folder has a results.csv or an index.html that no sweep wrote",
                     "choose another folder"};
  }
}

OutputFile Folder::open(const std::string& file) const {
  std::error_code error;
  const fs::path folder = fs::path{path(file)}.parent_path();
  fs::create_directories(folder, error);
  if (error) throw InputError{{folder.string()}, "cannot make the folder: " + error.message()};
  return OutputFile{path(file)};
}

void Folder::check_reports_can_be_written() const {
  for (const char* file : {"results.csv", "index.html", kPictureList}) open(file);
}

void Folder::write(const std::string& file, std::string_view bytes) const {
  OutputFile output = open(file);
  output.write(bytes);
  output.commit();
}

// Which files a run reads is known only once it has run. So a point's results for different
// contents lie in NAME.json, NAME-2.json and so on, and each says what it was computed from.
std::vector<const Point*> Folder::assign_files(Plan& plan, double timeout_seconds) const {
  std::string compiler;
  if (std::ranges::any_of(plan.points, &Point::compiles_cuda)) {
    compiler = digest_of_file(find_cuda_compiler().value_or(""));
  }
  RecordJudge judge;
  std::set<std::string> taken;
  std::vector<const Point*> pending;
  for (Point& point : plan.points) {
    const std::string name =
        digest_of(key_of_run(point.run) + (point.compiles_cuda ? compiler : ""));
    std::optional<Record> record;
    int serial = 0;
    do {
      point.file = ++serial == 1 ? fmt::format("points/{}.json", name)
                                 : fmt::format("points/{}-{}.json", name, serial);
      record = read_record(path(point.file), WithRow::no);
    } while (record && !judge.is_current(*record, point.run));
    const bool done = record && RecordJudge::is_final(*record, timeout_seconds);
    if (!done && taken.insert(point.file).second) pending.push_back(&point);
  }
  return pending;
}

void Folder::forget(const Point& point) const {
  std::error_code ignored;
  fs::remove(path(point.file), ignored);
}

void Folder::save(const Plan& plan) const {
  Json json;
  json["schema"] = kFolderSchema;
  json["version"] = version();
  json["title"] = plan.title;
  json["swept"] = plan.swept;
  json["baseline"] = Json::object();
  for (const auto& [name, value] : plan.baseline) json["baseline"][name] = value;
  json["plots"] = Json::array();
  for (const SweepPlot& plot : plan.plots) {
    Json& entry = json["plots"].emplace_back();
    for (const auto& [name, member] : kPlotMembers) entry[name] = plot.*member;
  }
  Json& points = json["points"] = Json::array();
  for (const Point& point : plan.points) {
    Json& entry = points.emplace_back();
    entry["config"] = point.config;
    entry["input"] = point.input;
    entry["variant"] = text_or_null(point.variant);
    entry["values"] = Json::array();
    for (const std::string& value : point.values) entry["values"].push_back(text_or_null(value));
    entry["file"] = point.file;
  }
  write(kPlanFile, json_text(json) + "\n");
  std::error_code ignored;  // writing a point will say what is wrong
  fs::create_directory(path("points"), ignored);
}

Plan Folder::load() const {
  const Place place{(fs::path{name_} / kPlanFile).string()};
  if (!is_there(path(kPlanFile))) {
    throw InputError{{name_}, "no sweep has been planned here", "name the sweep's file as well"};
  }
  try {
    const std::string text = read_text(path(kPlanFile));
    const Json json = shape_of_json(text).too_deep ? Json{} : Json::parse(text);
    if (json.at("schema").get<int>() <= kFolderSchema) return plan_from(json);
    throw InputError{place,
                     fmt::format("this is from a newer release of warpsim than {}", version()),
                     "use that release, or another folder"};
  } catch (const Json::exception&) {
    throw InputError{place, "this is damaged, or no sweep wrote it",
                     "choose another folder; or delete it, results.csv and index.html, which keeps "
                     "the finished points"};
  }
}

void Folder::save(const SweepPage& page) const {
  std::istringstream earlier{is_there(path(kPictureList)) ? read_text(path(kPictureList)) : ""};
  std::string list;
  for (const SweepPage::Picture& picture : page.pictures) {
    write("plots/" + picture.file_name, picture.svg);
    list += picture.file_name + "\n";
  }
  write("index.html", page.html);
  write(kPictureList, list);
  // Only now, as the earlier page links to them.
  for (std::string name; std::getline(earlier, name);) {
    if (std::ranges::count(page.pictures, name, &SweepPage::Picture::file_name) > 0) continue;
    std::error_code ignored;
    if (name.find('/') == std::string::npos) fs::remove(path("plots/" + name), ignored);
  }
}

}  // namespace warpsim::sweep
