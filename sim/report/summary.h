// What the terminal report and the HTML page both say of a run as a whole.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/analysis/bounds.h"
#include "report/metrics.h"

namespace warpsim {

// The launches of one name.
struct KernelShare {
  const LaunchResult* longest = nullptr;
  Launches launches = {};
  std::uint64_t weight = 0;  // cycles, or warp instructions if nothing was timed
};
std::vector<KernelShare> kernels_by_weight(const Results& results, bool timed);  // heaviest first

// "a, b and 3 more": as many whole items as fit `columns`.
std::string listed(const std::vector<std::string>& items, std::size_t columns);

// Of every buffer, or of those that failed if any did. Their names take at most `columns`.
Check sum_of_checks(const Results& results, std::size_t columns);

// "16x16 blocks of 256 threads, 19 registers (ptxas), 4 KiB shared". The brackets give way to
// `columns`.
std::string launch_text(const LaunchResult& launch, std::size_t columns = std::string::npos);

// Of launches that have no cycles. Sampling may be interrupted while it looks at the first.
std::string why_not_timed(const Metrics& metrics);

// "within about 2.1%, from 21 of 3,721 blocks on 4 SMs"
std::string sampled_text(const Results& results, const Sampled& sampled);

}  // namespace warpsim
