// One kernel's entry under `launches`.
#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <vector>

#include "exec/program.h"
#include "workload/names.h"

namespace warpsim {

inline constexpr std::int64_t kMostLaunches = 100'000;  // in a workload; and so of its other steps

struct PlannedLaunch {
  const KernelSignature* kernel = nullptr;
  Dim3 grid;
  Dim3 block;
  std::uint32_t shared_bytes = 0;
  std::vector<std::byte> arguments;
  int repeat = 1;
  int stream = 0;
  Place place;
};

// All but its arguments. `compiled` says that the program came from CUDA. Throws InputError.
PlannedLaunch read_launch(const YamlNode& entry, const Program& program, bool compiled,
                          const Names& names);

// Whether what read_launch() reads may name one of these buffers, or their scales or metadata.
bool is_shaped_by(const YamlNode& entry, const std::set<std::string_view>& buffers);

}  // namespace warpsim
