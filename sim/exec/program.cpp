#include "exec/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "exec/grid.h"
#include "ptx/internal_statements.h"

namespace warpsim {
namespace {

// These keep counts within their types. A machine has much lower limits of its own.
constexpr std::uint64_t kMostThreadsInBlock = 1 << 16;
constexpr std::uint64_t kMostBlocksInGrid = std::uint64_t{1} << 47;

std::string shape_text(const Dim3& shape) {
  return fmt::format("{} x {} x {}", shape.x, shape.y, shape.z);
}

void check_shape(const Dim3& shape, const char* what, const char* parts, std::uint64_t most,
                 const Place& place) {
  const __uint128_t count = __uint128_t{shape.x} * shape.y * shape.z;
  if (count == 0 || count > most) {
    throw InputError{place, fmt::format("a {} of {} is impossible", what, shape_text(shape)),
                     fmt::format("a {} has from 1 to {} {}", what, most, parts)};
  }
}

void check_launch_bounds(const ptx::Entry& entry, const std::string& name, const Dim3& block,
                         const Place& place) {
  if (entry.max_threads && block.count() > entry.max_threads->count()) {
    throw InputError{place,
                     fmt::format("kernel '{}' allows at most {} threads in a block, not {}",
                                 printable(name), entry.max_threads->count(), block.count()),
                     "the limit is its __launch_bounds__, which is .maxntid in PTX"};
  }
  if (entry.required_threads && block != *entry.required_threads) {
    throw InputError{place,
                     fmt::format("kernel '{}' needs a block of {}, not {}", printable(name),
                                 shape_text(*entry.required_threads), shape_text(block)),
                     "the shape is its .reqntid"};
  }
}

KernelSignature signature_of(const ptx::Entry& entry) {
  KernelSignature signature{entry.name,
                            ptx::plain_name(entry.name),
                            ptx::demangle(entry.name),
                            {},
                            entry.parameter_bytes,
                            entry.max_threads ? entry.max_threads->count() : kMostThreadsInBlock};
  for (const ptx::Parameter& parameter : entry.parameters) {
    signature.parameters.push_back(
        {parameter.name, std::string{name_of(parameter.type)}, parameter.offset, parameter.bytes});
  }
  return signature;
}

void check_launch(const ptx::Entry& entry, const std::string& name, Dim3 grid, Dim3 block,
                  const Place& place) {
  check_shape(grid, "grid", "blocks", kMostBlocksInGrid, place);
  check_shape(block, "block", "threads", kMostThreadsInBlock, place);
  check_launch_bounds(entry, name, block, place);
}

}  // namespace

struct Program::Loaded {
  void place_variables();
  std::span<std::byte> place(const ptx::Variable& variable);
  void fill_pointers();
  DeviceRuntime& runtime() { return options.runtime != nullptr ? *options.runtime : own_runtime; }
  const exec::DecodedKernel& decode(std::size_t index);

  ptx::Module module;
  DeviceMemory& memory;
  ProgramOptions options;
  const exec::VectorUnit* vector_unit = nullptr;
  std::vector<KernelSignature> signatures;
  std::vector<std::unique_ptr<exec::DecodedKernel>> decoded;  // each on its first launch
  std::vector<ModuleVariable> variables;
  exec::ModuleData data;
  std::uint64_t launches = 0;
  DeviceRuntime own_runtime;
  std::vector<std::unique_ptr<exec::DecodedKernel>> outdated;  // earlier launches may use them
};

std::span<std::byte> Program::Loaded::place(const ptx::Variable& variable) {
  if (variable.space == ptx::StateSpace::constant) {
    data.addresses.push_back(variable.offset);
    return std::span{data.constants}.subspan(variable.offset - ptx::kFirstConstantOffset,
                                             variable.bytes);
  }
  const std::uint64_t slack = variable.alignment > kBufferAlignment ? variable.alignment : 0;
  const Address buffer = memory.allocate(ptx::plain_name(variable.name), variable.bytes + slack,
                                         {module.file, variable.line, 1});
  data.addresses.push_back(round_up<Address>(buffer, variable.alignment));
  return memory.bytes(data.addresses.back(), variable.bytes);
}

void Program::Loaded::place_variables() {
  data.constants.resize(module.constant_end - ptx::kFirstConstantOffset);
  for (const ptx::Variable& variable : module.variables) {
    const std::span<std::byte> bytes = place(variable);
    std::copy_n(variable.initial.begin(), std::min(variable.initial.size(), bytes.size()),
                bytes.begin());
    variables.push_back({ptx::plain_name(variable.name), bytes, variable.name,
                         variable.space == ptx::StateSpace::constant, data.addresses.back()});
  }
  fill_pointers();
  std::erase_if(variables, [](const ModuleVariable& v) { return v.symbol == ptx::kHeapLockName; });
}

void Program::Loaded::fill_pointers() {
  for (std::size_t i = 0; i < variables.size(); ++i) {
    for (const ptx::Variable::Pointer& pointer : module.variables[i].pointers) {
      const Space space = exec::space_of(module.variables[pointer.variable].space);
      const Address address = data.addresses[pointer.variable] + pointer.addend +
                              (pointer.generic ? exec::window_of(space) : 0);
      const Address part = address >> 8 * pointer.first_byte;
      std::memcpy(&variables[i].bytes[pointer.offset], &part, pointer.bytes);
    }
  }
}

const exec::DecodedKernel& Program::Loaded::decode(std::size_t index) {
  std::unique_ptr<exec::DecodedKernel>& kernel = decoded[index];
  const auto stack_bytes =
      static_cast<std::uint32_t>(std::min(runtime().stack_bytes, DeviceRuntime::kMostStackBytes));
  if (kernel != nullptr && kernel->lowered.stack_bytes.value_or(stack_bytes) != stack_bytes) {
    outdated.push_back(std::exchange(kernel, nullptr));
  }
  if (kernel == nullptr) {
    kernel = std::make_unique<exec::DecodedKernel>(
        ptx::lower_kernel(module, module.entries[index], options.lower, stack_bytes,
                          {options.max_warps, options.only_fold, options.uniform_registers}),
        options.warp_size, *vector_unit, options.tensor);
    const auto given = options.registers.find(module.entries[index].name);
    if (given != options.registers.end()) kernel->lowered.kernel->registers = given->second;
  }
  return *kernel;
}

Program::Program(const std::string& ptx, const std::string& file, DeviceMemory& memory,
                 const ProgramOptions& options)
    : loaded_{new Loaded{ptx::parse_module(ptx, file, options.warp_size, options.any_warp_size),
                         memory, options}} {
  loaded_->vector_unit = options.vectorize ? &exec::chosen_vector_unit() : &exec::no_vector_unit();
  for (const ptx::Entry& entry : loaded_->module.entries)
    loaded_->signatures.push_back(signature_of(entry));
  loaded_->decoded.resize(loaded_->signatures.size());
  loaded_->place_variables();
}

Program::~Program() = default;

const std::vector<KernelSignature>& Program::kernels() const { return loaded_->signatures; }
const std::vector<ModuleVariable>& Program::variables() const { return loaded_->variables; }

const KernelSignature& Program::find_kernel(const std::string& name, const Place& place) const {
  // "gemm<16,4>" finds "gemm<16, 4>".
  const auto unspaced = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  const auto exact = std::ranges::find(kernels(), name, &KernelSignature::entry);
  if (exact != kernels().end()) return *exact;
  std::vector<std::string> names;
  std::vector<const KernelSignature*> found;
  for (const KernelSignature& kernel : kernels()) {
    if (unspaced(kernel.name) == unspaced(name)) found.push_back(&kernel);
    names.push_back(kernel.name);
  }
  if (found.size() == 1) return *found[0];
  const std::string& file = loaded_->module.file;
  if (found.empty()) {
    throw InputError{place, fmt::format("{} has no kernel '{}'", file, printable(name)),
                     names.empty() ? "it has no kernels at all" : did_you_mean(name, names)};
  }
  std::string hint = "name one by its entry:";
  for (const KernelSignature* kernel : found) {
    hint += fmt::format("\n    {} is {}", printable(kernel->entry, 200),
                        printable(kernel->prototype, 200));
  }
  throw InputError{place,
                   fmt::format("{} has {} kernels named '{}'", file, found.size(), printable(name)),
                   hint};
}

void Program::move_variable(std::size_t index, Address to) {
  ModuleVariable& variable = loaded_->variables[index];
  const std::span<std::byte> bytes = loaded_->memory.bytes(to, variable.bytes.size());
  std::ranges::copy(variable.bytes, bytes.begin());
  variable.bytes = bytes;
  variable.address = loaded_->data.addresses[index] = to;
  loaded_->fill_pointers();
}

std::shared_ptr<const Kernel> Program::lowered(const KernelSignature& kernel) {
  return loaded_->decode(&find_kernel(kernel.entry, {}) - kernels().data()).lowered.kernel;
}

Launch Program::outline_launch(const KernelSignature& kernel, Dim3 grid, Dim3 block,
                               std::uint32_t dynamic_shared_bytes, const Place& place) {
  const std::size_t index = &find_kernel(kernel.entry, place) - kernels().data();
  check_launch(loaded_->module.entries[index], kernel.name, grid, block, place);
  return {loaded_->decode(index).lowered.kernel, grid, block, dynamic_shared_bytes, nullptr, place};
}

Launch Program::make_launch(const KernelSignature& kernel, Dim3 grid, Dim3 block,
                            std::uint32_t dynamic_shared_bytes,
                            std::span<const std::byte> parameters, const Place& place,
                            Address grid_barrier) {
  Loaded& loaded = *loaded_;
  // The caller may hold a copy of the signature.
  const std::size_t index = &find_kernel(kernel.entry, place) - loaded.signatures.data();
  const ptx::Entry& entry = loaded.module.entries[index];
  check_launch(entry, kernel.name, grid, block, place);
  if (parameters.size() < entry.parameter_bytes) {
    throw InputError{place,
                     fmt::format("kernel '{}' takes {} bytes of parameters, not {}",
                                 printable(kernel.name), entry.parameter_bytes, parameters.size())};
  }

  const exec::DecodedKernel& decoded = loaded.decode(index);
  if (decoded.allocates) loaded.runtime().heap.open(loaded.memory, loaded.runtime().heap_bytes);
  auto blocks = std::make_shared<exec::Grid>(exec::GridSetup{
      .owner = loaded_,
      .kernel = decoded,
      .module = loaded.data,
      .memory = loaded.memory,
      .runtime = loaded.runtime(),
      .reconvergence = loaded.options.reconvergence,
      .warp_size = loaded.options.warp_size,
      .sm_count = loaded.options.sm_count,
      .id = ++loaded.launches,
      .shape = grid,
      .block_shape = block,
      .dynamic_shared_bytes = dynamic_shared_bytes,
      .parameters = {parameters.begin(), parameters.begin() + entry.parameter_bytes}});
  blocks->environment[1] = static_cast<std::uint32_t>(grid_barrier >> 32);
  blocks->environment[2] = static_cast<std::uint32_t>(grid_barrier);
  return {decoded.lowered.kernel, grid, block, dynamic_shared_bytes, std::move(blocks), place};
}

}  // namespace warpsim
