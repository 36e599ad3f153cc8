#include "sweep/record.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "base/files.h"
#include "base/shipped.h"
#include "base/used_files.h"
#include "driver/run_program.h"
#include "report/csv.h"
#include "report/json_input.h"
#include "sweep/programs.h"

namespace warpsim::sweep {
namespace {

constexpr std::string_view kShippedMark = "warpsim:";
constexpr std::size_t kLongestError = 600;
constexpr std::uint64_t kLargestRecord = 4 * kGiB;

// The version alone would miss a change to the model, which is what a student makes.
std::uint64_t hash_of_simulator() {
  Dl_info library{};
  std::string digest;
  if (dladdr(reinterpret_cast<void*>(&key_of_run), &library) != 0) {
    digest = digest_of_file(library.dli_fname);
  }
  if (digest.empty()) digest = digest_of_file("/proc/self/exe");
  return hash_text(version(), hash_text(digest));
}

// A path that still means the right file when the study, or warpsim, has been moved or copied.
std::string portable_path(const std::string& path) {
  static const std::string root = shipped_root() + "/";
  for (const char* folder : {"configs/", "workloads/", "traces/"}) {
    if (path.starts_with(root + folder))
      return std::string{kShippedMark} + path.substr(root.size());
  }
  const std::filesystem::path given{path};
  if (given.is_relative()) return path.starts_with(kShippedMark) ? "./" + path : path;
  return given.lexically_proximate(std::filesystem::current_path()).string();
}

std::string path_here(const std::string& portable) {
  if (!portable.starts_with(kShippedMark)) return portable;
  return shipped_root() + "/" + portable.substr(kShippedMark.size());
}

std::string on_one_line(const std::string& message) {
  std::istringstream lines{message};
  std::string joined;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    joined += (joined.empty() ? "" : joined.ends_with(':') ? " " : "; ") + line;
  }
  return printable(joined, kLongestError);
}

std::vector<std::string> warnings_in(const std::string& log) {
  constexpr std::string_view kMark = "warning: ";
  std::vector<std::string> warnings;
  std::istringstream lines{log};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kMark))
      warnings.push_back(printable(line.substr(kMark.size()), kLongestError));
  }
  return warnings;
}

// Null if there is none. Only members of the top level start a line after two spaces, so one can be
// found without parsing the machine and every launch, which would take longer than a small point.
Json member_of(std::string_view text, std::string_view name) {
  const std::string start = fmt::format("\n  \"{}\": ", name);
  const std::size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  text = text.substr(0, std::min(text.find(",\n  \""), text.rfind("\n}")));
  return shape_of_json(text).too_deep ? Json{} : Json::parse(text);
}

bool is_whole(std::string_view text) { return text.ends_with("\n}\n") || text.ends_with("\n}"); }

std::vector<Cell> cells_of(const Json& total, Json program, const Json& checks) {
  std::vector<Cell> cells;
  const auto add = [&](const std::string& name, const Json& value) {
    Cell& cell = cells.emplace_back(Cell{name});
    if (value.is_number()) cell.number = value.get<double>();
    if (!value.is_null()) cell.text = value.is_string() ? value.get<std::string>() : value.dump();
  };
  if (total.is_object()) for_each_cell(for_a_table(total), "", add);
  if (program.is_object()) {
    program.erase("findings");
    for_each_cell(program, "program", add);
  }
  std::vector<Json> errors;  // null where one is not finite
  for (const Json& check : checks) {
    const Json& reference = check.at("fp64_reference");
    if (!reference.is_null()) errors.push_back(reference.at("relative_rms_error"));
  }
  if (errors.empty()) return cells;
  const auto [least, most] = std::minmax_element(errors.begin(), errors.end());
  add("relative_rms_error", least->is_null() ? *least : *most);
  return cells;
}

// In the shape of a run's results.
std::string lack_of_results(const Outcome& outcome, double timeout_seconds) {
  Json json;
  json["schema"] = kResultsSchema;
  json["version"] = version();
  json["status"] = outcome.timed_out ? "timeout" : outcome.exit_status == 2 ? "invalid" : "crashed";
  json["message"] = outcome.timed_out ? fmt::format("still running after {:g} s", timeout_seconds)
                                      : why_it_failed(outcome);
  return json_text(json) + "\n";
}

}  // namespace

std::string key_of_run(const Run& run) {
  static const std::uint64_t simulator = hash_of_simulator();
  std::uint64_t hash = simulator;
  for (const std::string& word : run.words()) hash = hash_text(word, hash);
  return fmt::format("{:016x}", hash);
}

std::vector<std::string> words_to_run(const Run& run, const std::string& file) {
  std::vector<std::string> more{"--json", "-"};
  if (is_program(run.input)) {
    more.insert(more.end(), {"--work-folder", fresh_work_folder(file)});
  }
  std::vector<std::string> words = run.words(more);
  words.insert(words.begin(), "run");
  return words;
}

std::string why_it_failed(const Outcome& outcome) {
  std::string errors = outcome.errors.substr(0, outcome.errors.find_last_not_of('\n') + 1);
  if (outcome.exit_status == 2 && !errors.empty()) return errors;
  return (outcome.signal != 0
              ? fmt::format("ended by signal {} ({})", outcome.signal, strsignal(outcome.signal))
              : fmt::format("exited with status {} and no results", outcome.exit_status)) +
         (errors.empty() ? "" : ":\n" + errors);
}

std::string record_text(const Run& run, const Outcome& outcome, double timeout_seconds) {
  const std::size_t start = outcome.output.find("{\n  \"schema\": ");  // a plug-in may print first
  // A program's own exit status passes through, and may be any.
  const bool has_results = !outcome.timed_out && outcome.exit_status >= 0 &&
                           outcome.exit_status != 130 && start != std::string::npos &&
                           is_whole(outcome.output);
  Json point;
  point["key"] = key_of_run(run);
  point["arguments"] = run.words();
  point["files"] = Json::object();
  for (const auto& [path, digest] : outcome.files) point["files"][portable_path(path)] = digest;
  if (outcome.timed_out) point["timeout_seconds"] = timeout_seconds;
  if (has_results) point["log"] = outcome.output.substr(0, start) + outcome.errors;

  std::string text =
      has_results ? outcome.output.substr(start) : lack_of_results(outcome, timeout_seconds);
  return text.insert(
      1, "\n  \"point\": " + point.dump(-1, ' ', false, Json::error_handler_t::replace) + ",");
}

std::optional<Record> parse_record(const std::string& text, WithRow with_row) {
  if (!is_whole(text)) return std::nullopt;
  try {
    const Json point = member_of(text, "point");
    Record record{.key = point.at("key").get<std::string>(),
                  .files = point.at("files").get<std::map<std::string, std::string>>(),
                  .status = member_of(text, "status").get<std::string>(),
                  .timeout_seconds = point.value("timeout_seconds", 0.0)};
    if (with_row == WithRow::no) return record;
    record.error = on_one_line(member_of(text, "message").get<std::string>());
    record.warnings = warnings_in(point.value("log", ""));
    record.cells =
        cells_of(member_of(text, "total"), member_of(text, "program"), member_of(text, "checks"));
    return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::optional<Record> read_record(const std::string& path, WithRow with_row) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  try {
    return parse_record(read_text(path, {}, kLargestRecord), with_row);
  } catch (const InputError&) {
    return std::nullopt;  // so the point is computed again
  }
}

bool RecordJudge::is_current(const Record& record, const Run& run) {
  return record.key == key_of_run(run) && std::ranges::all_of(record.files, [&](const auto& file) {
           const auto [entry, is_new] = digests_.try_emplace(file.first);
           if (is_new) entry->second = digest_of_file(path_here(file.first));
           return entry->second == file.second;
         });
}

bool RecordJudge::is_final(const Record& record, double timeout_seconds) {
  if (record.status == "timeout")
    return timeout_seconds > 0 && timeout_seconds <= record.timeout_seconds;
  return record.status != "invalid" && record.status != "crashed";
}

}  // namespace warpsim::sweep
