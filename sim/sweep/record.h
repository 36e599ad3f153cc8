// A point's file: the JSON of `sim run`, with one more member that says what it was computed from.
// Later releases must go on reading these.
//
//   "point": {"key", "arguments", "files", "timeout_seconds", "log"}
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sweep/children.h"
#include "sweep/plan.h"

namespace warpsim::sweep {

struct Cell {
  std::string name;  // dotted
  std::string text;  // empty for null
  std::optional<double> number;
};

struct Record {
  std::string key;
  std::map<std::string, std::string> files;  // digests, by paths from the sweep file's folder
  std::string status;
  double timeout_seconds = 0;

  std::string error;
  std::vector<std::string> warnings;
  std::vector<Cell> cells;
};

// A hash of the run's arguments and of this build of the simulator.
std::string key_of_run(const Run& run);

// A program runs in a folder beside its point's `file`, which is emptied first; without a file, in
// a temporary one.
std::vector<std::string> words_to_run(const Run& run, const std::string& file = {});
std::string why_it_failed(const Outcome& outcome);
std::string record_text(const Run& run, const Outcome& outcome, double timeout_seconds);

// Empty if `text` is cut short or damaged. Without the row, it has no `error`, `warnings` or
// `cells`.
enum class WithRow : bool { no, yes };
std::optional<Record> parse_record(const std::string& text, WithRow with_row = WithRow::yes);
std::optional<Record> read_record(const std::string& path, WithRow with_row);  // or is missing

// Decides whether records can stand in for runs, and hashes each file only once.
class RecordJudge {
 public:
  bool is_current(const Record& record, const Run& run);

  // Whether running it again, under this limit, would give nothing new.
  static bool is_final(const Record& record, double timeout_seconds);

 private:
  std::map<std::string, std::string> digests_;
};

}  // namespace warpsim::sweep
