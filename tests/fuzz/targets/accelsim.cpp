// The start of an input tells what it is: a kernel's file, a list, or the lines of one warp.
#include "fuzz/accelsim_files.h"
#include "fuzz/launches.h"
#include "fuzz/target.h"
#include "trace/accelsim/accelsim_trace.h"

namespace warpsim::fuzz {
namespace {

constexpr std::string_view kXzStart = "\xfd\x37zXZ";

std::string write_accelsim(const std::string& input) {
  if (input.starts_with("kernel") || input.starts_with("Memcpy")) {
    scratch().write("kernel-1.traceg", grouped(kLoadLine));
    return scratch().write("kernelslist.g", input.find('/') == std::string::npos ? input : "");
  }
  if (input.starts_with('-') && input.find('\0') != std::string::npos) {
    return scratch().write("k.tracez", input);
  }
  const bool whole = input.starts_with('-') || input.starts_with(kXzStart);
  return scratch().write("k.traceg", whole ? input : grouped(input));
}

void run_accelsim_trace(const std::string& input) {
  const std::string path = write_accelsim(input);
  for (const AccelSimCommand& command : read_accelsim_trace(path, {.memory_bytes = 4 * kKiB})) {
    if (command.launch) drain(*command.launch);
  }
  if (is_timed(input)) time_briefly(path);
}

Seeds accelsim_traces() {
  const std::string owner = "1 0 0 0 ";
  Seeds seeds{grouped(std::string{kLoadLine} + kExitLine),
              grouped(owner + kLoadLine, "1.2"),
              kernel_header("3") + owner + kLoadLine + owner + kExitLine,
              tracez_of(zstd_frame_of(kLoadLine)),
              xz_of(grouped(kLoadLine)),
              "MemcpyHtoD,0x00007f0000000000,512\nkernel-1.traceg\nkernel-1.traceg.xz\n"};
  for (const std::string& text : literals_in({"tests/trace"})) {
    if (text.starts_with("00")) {
      seeds.push_back(text);
    } else if (text.starts_with("0 ") || text.starts_with("1 ")) {  // from the results on
      seeds.push_back("0000 0000ffff " + text + " 0\n");
      seeds.push_back("0000 00000007 " + text + " 4 2 0x7f0007000000 4 -8\n" + kExitLine);
    }
  }
  return seeds;
}

const AddTarget kAccelSim{"accelsim", {run_accelsim_trace, accelsim_traces}};

}  // namespace
}  // namespace warpsim::fuzz
