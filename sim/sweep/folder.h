// A sweep's folder: sweep.json, a file for each point, the table and the page. Every file is
// written whole or not at all, so the folder is sound whenever a process is killed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "report/sweep_page.h"
#include "sweep/plan.h"

namespace warpsim::sweep {

// Everything here throws InputError.
class Folder {
 public:
  // Refuses a folder that a newer release wrote, or in which we would overwrite others' files.
  explicit Folder(const std::string& name);

  std::string path(const std::string& file) const { return root_ + "/" + file; }  // absolute
  OutputFile open(const std::string& file) const;  // makes the folders that lead to it
  void write(const std::string& file, std::string_view bytes) const;
  void check_reports_can_be_written() const;

  // Gives each point the file that holds its current results, or else one that is free for them.
  // Returns the points that still have to run: one for each such file.
  std::vector<const Point*> assign_files(Plan& plan, double timeout_seconds) const;

  void forget(const Point& point) const;  // its last try, before another

  void save(const Plan& plan) const;
  Plan load() const;

  // Also removes the pictures of an earlier page.
  void save(const SweepPage& page) const;

 private:
  std::string name_;  // as the user gave it
  std::string root_;
};

}  // namespace warpsim::sweep
