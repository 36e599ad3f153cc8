// Parses a module, lowers its first kernels and runs them for a while.
#include <cstring>

#include "exec/functional.h"
#include "exec/program.h"
#include "fuzz/target.h"

namespace warpsim::fuzz {
namespace {

constexpr std::size_t kMostKernels = 2;
constexpr std::uint64_t kBufferBytes = 4096;
constexpr std::uint64_t kMostOnChipBytes = 64 * kKiB;  // a machine refuses a launch of much more

// Text without a kernel is the body of one, with the names that the tests of sim/exec use.
std::string module_of(const std::string& input) {
  if (input.find(".target") != std::string::npos) return input;
  const std::string start = ".version 8.7 .target sm_120a .address_size 64\n";
  if (input.find(".entry") != std::string::npos) return start + input;
  const bool declares = input.find(".func") != std::string::npos;
  const std::size_t body = declares ? input.rfind('}') + 1 : 0;
  return start + input.substr(0, body) +
         ".entry k(.param .u64 out) { .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t;"
         ".reg .f32 %f<8>; .reg .b64 %d<8>, %rd<8>, %base, %mine;"
         ".shared .align 16 .b8 tile[1024]; ld.param.u64 %base, [out]; mov.u32 %t, %tid.x;"
         "mad.wide.u32 %mine, %t, 4, %base; mov.u64 %rd1, %mine; ld.u32 %r1, [%mine]; {\n" +
         input.substr(body) + (input.ends_with(';') || input.ends_with('\n') ? "" : ";") +
         "\n} st.u32 [%mine], %r0; st.u64 [%base], %d0; }\n";
}

// What could be a pointer gets the buffer, and any other number is small.
std::vector<std::byte> arguments_for(const KernelSignature& kernel, Address buffer) {
  std::vector<std::byte> arguments(kernel.parameter_bytes);
  for (const KernelParameter& parameter : kernel.parameters) {
    if (parameter.bytes == 0) continue;  // a texture or a surface
    const std::uint64_t value = parameter.bytes == sizeof buffer ? buffer : 16;
    std::memcpy(&arguments.at(parameter.offset), &value, std::min(parameter.bytes, 8U));
  }
  return arguments;
}

void run_ptx(const std::string& input) {
  const std::size_t way = input.size();
  const int warp_size = way % 7 == 0 ? 64 : way % 7 == 1 ? 8 : 32;
  DeviceMemory memory{kMiB};
  const Address buffer = memory.allocate("out", kBufferBytes);
  for (std::size_t at = 0; std::byte & byte : memory.bytes(buffer, 512)) {
    if (++at % 4 == 1) byte = static_cast<std::byte>(at / 4 * 5);
  }
  DeviceRuntime runtime{.print = [](std::string_view, bool) {},
                        .heap_bytes = 16 * kKiB,
                        .stack_bytes = 256,
                        .stray_loads = way % 11 == 0,
                        .warned_of_stray_load = true};
  Program program{module_of(input),
                  "k.ptx",
                  memory,
                  {.warp_size = warp_size,
                   .lower = way % 3 != 0,
                   .uniform_registers = way % 2 == 0 ? 63 : 0,
                   .vectorize = way % 5 != 0,
                   .runtime = &runtime}};
  for (std::size_t k = 0; k < std::min(program.kernels().size(), kMostKernels); ++k) {
    const KernelSignature& kernel = program.kernels()[k];
    const Launch launch = program.make_launch(kernel, {2}, {way % 13 == 0 ? 40U : 64U}, 256,
                                              arguments_for(kernel, buffer), {});
    if (std::max(launch.kernel->shared_bytes, launch.kernel->local_bytes) > kMostOnChipBytes)
      return;
    run_functional(launch, {.warp_size = warp_size, .resident_blocks = 2, .max_instructions = 400});
  }
}

Seeds modules() {
  return files_in({"workloads", "tests"}, ".ptx") + literals_in({"tests/exec", "tests/ptx"});
}

const AddTarget kPtx{"ptx", {run_ptx, modules}};

}  // namespace
}  // namespace warpsim::fuzz
