// Traces of machine code that Accel-Sim's tracer recorded on a real GPU: see docs/accelsim.md.
//
// Each file is read once, into packed records in a Spool. Launches replay from there, so a
// compressed or ungrouped file needs no second pass, and no file stays open.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "isa/kernel.h"

namespace warpsim {

// A launch, or else a copy from the host to the device.
struct AccelSimCommand {
  std::optional<Launch> launch;
  int stream = 0;  // 0 is the default stream; the others count up as they appear
  Address copy_to = 0;
  std::uint64_t copy_bytes = 0;
  Place place;
};

struct AccelSimOptions {
  int warp_size = 32;
  int compute_capability = 0;  // the machine's, 70 for 7.0; a later one's trace gets a warning
  std::uint64_t most_launches = std::numeric_limits<std::uint64_t>::max();  // are read
  std::uint64_t memory_bytes = 16 * kMiB;  // of records; the rest go to a temporary file
  std::function<bool()> go_on;             // asked often; after `false`, there are no commands
};

// Whether this is a list of commands, a folder with one, or the file of one kernel.
bool is_accelsim_trace(const std::string& path);

// The list, if there is one, and the files that it names.
std::vector<std::string> accelsim_files(const std::string& path);

// In program order. Launches of one kernel share a Kernel. Throws InputError.
std::vector<AccelSimCommand> read_accelsim_trace(const std::string& path,
                                                 const AccelSimOptions& options = {});

}  // namespace warpsim
