// The table of a sweep, gathered from its folder alone, wherever its points ran.
#pragma once

#include <set>
#include <string>

#include "report/sweep_page.h"
#include "sweep/folder.h"

namespace warpsim::sweep {

struct Table {
  SweepTable numbers;  // for the page
  std::string csv;
  std::set<std::string> warnings;  // that its points gave
};

Table gather_table(const Plan& plan, const Folder& folder);

bool has_failed(const SweepRow& row);  // or has not run

}  // namespace warpsim::sweep
