// Suggests --sample on standard error, once, as soon as a run looks like taking minutes.
#pragma once

#include <optional>

#include "cli/progress_bar.h"

namespace warpsim {

class SamplingHint {
 public:
  explicit SamplingHint(const RunOptions& options);

  void update(const Progress& progress, ProgressBar& progress_bar);

 private:
  bool is_due_;
  bool has_foreseen_ = false;
  unsigned calls_ = 0;
  std::optional<double> start_;  // in CPU seconds, so that a busy host prompts nothing
};

}  // namespace warpsim
