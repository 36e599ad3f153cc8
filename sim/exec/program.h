// A PTX module loaded on a device: its variables placed in memory, and its kernels ready to launch.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "exec/device_memory.h"
#include "exec/device_runtime.h"
#include "isa/kernel.h"
#include "isa/tensor_arithmetic.h"

namespace warpsim {

class Reconvergence;

struct KernelParameter {
  std::string name;
  std::string type;  // as PTX spells it, without the dot: "u32", "f64", "b8"
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;  // more than the type's for an array, which is how a struct is passed
};

struct KernelSignature {
  std::string entry;      // as in the PTX
  std::string name;       // demangled, without return type and parameters: "gemm<16>"
  std::string prototype;  // demangled in full, or `entry` if that is not mangled
  std::vector<KernelParameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint64_t most_threads = 0;  // in a block, by its launch bounds
};

// A module's .const or .global variable.
struct ModuleVariable {
  std::string name;  // demangled
  std::span<std::byte> bytes;
  std::string symbol;  // as in the PTX
  bool constant = false;
  Address address = 0;  // an offset in the bank, if it is constant
};

struct ProgramOptions {
  int warp_size = 32;
  bool any_warp_size = true;  // as for ptx::parse_module
  int sm_count = 1;
  int max_warps = 48;  // in an SM
  bool lower = false;
  bool only_fold = false;
  int uniform_registers = 0;
  std::map<std::string, int> registers;  // by entry, in place of our own counts
  bool vectorize = true;  // without it all runs lane by lane, slowly, to the same results
  TensorArithmetic tensor;
  // These outlive all launches.
  DeviceRuntime* runtime = nullptr;              // without one, the program has its own
  const Reconvergence* reconvergence = nullptr;  // without one, a path runs until it joins
};

class Program {
 public:
  // `file` names the text in messages. Throws InputError. `memory` must outlive all launches.
  Program(const std::string& ptx, const std::string& file, DeviceMemory& memory,
          const ProgramOptions& options);
  ~Program();

  const std::vector<KernelSignature>& kernels() const;
  const std::vector<ModuleVariable>& variables() const;

  // By its entry or its plain name. Throws InputError at `place`, with the nearest name.
  const KernelSignature& find_kernel(const std::string& name, const Place& place) const;

  // Before any launch: a .global variable takes its value to another buffer, and lives there.
  void move_variable(std::size_t index, Address to);

  // These lower the kernel on first use. The launch keeps what it needs of this program alive.
  // Cooperative groups' grid.sync() needs a `grid_barrier` of 8 bytes, zero before the first.
  std::shared_ptr<const Kernel> lowered(const KernelSignature& kernel);
  Launch make_launch(const KernelSignature& kernel, Dim3 grid, Dim3 block,
                     std::uint32_t dynamic_shared_bytes, std::span<const std::byte> parameters,
                     const Place& place, Address grid_barrier = 0);

  // The same without its blocks, to ask whether it fits a machine. It counts as no launch.
  Launch outline_launch(const KernelSignature& kernel, Dim3 grid, Dim3 block,
                        std::uint32_t dynamic_shared_bytes, const Place& place);

 private:
  struct Loaded;
  std::shared_ptr<Loaded> loaded_;
};

}  // namespace warpsim
