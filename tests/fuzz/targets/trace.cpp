#include "fuzz/launches.h"
#include "fuzz/target.h"
#include "trace/written_trace.h"

namespace warpsim::fuzz {
namespace {

// Text without a kernel is the body of one.
void run_written_trace(const std::string& input) {
  const std::string text =
      input.find(".kernel") != std::string::npos
          ? input
          : ".trace 1\n.kernel k grid=2 block=48 shared=4096\n" + input + "\n.end\n";
  const int warp_size = input.size() % 7 == 1 ? 64 : input.size() % 7 == 2 ? 4 : 32;
  trace_params(text, "t.trace");
  for (const Launch& launch : parse_trace(text, "t.trace", {}, warp_size)) drain(launch, warp_size);
  if (is_timed(input)) time_briefly(scratch().write("t.trace", text));
}

Seeds written_traces() {
  return files_in({"traces", "labs", "tests"}, ".trace") + literals_in({"tests/trace", "tests/sm"});
}

const AddTarget kWrittenTrace{"trace", {run_written_trace, written_traces}};

}  // namespace
}  // namespace warpsim::fuzz
