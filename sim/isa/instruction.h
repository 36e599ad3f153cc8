// A static instruction as the timing model sees it: what it occupies and what it depends on.
// Recordings store the numbers of these enums, so new members go at the end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/matrix.h"

namespace warpsim {

// `fp16` does scalar and packed arithmetic in FP16 and BF16. `imad` is the half of the FP32
// lanes that also multiplies integers; `uniform` computes what is the same in all lanes, once. Only
// lowering and traces of machine code use those two.
// clang-format off
enum class Pipe : std::uint8_t {
  fp32, integer, fp64, sfu, conversion, load_store, control, tensor, fp16, imad, uniform,
};
// clang-format on
inline constexpr int kPipeCount = 11;

enum class Action : std::uint8_t {
  compute,         // has a result after its pipe's latency
  load,            // these four use the load/store pipe
  store,           //
  atomic,          // with or without a result
  shuffle,         // one pass through shared memory's crossbar, with no address
  branch,          // from here to `exit` they use the control pipe
  barrier,         // arrives and waits
  barrier_arrive,  // arrives and goes on
  fence,           // waits until the warp's earlier accesses are performed
  sleep,           // waits for Record::value nanoseconds
  exit,

  // On the tensor pipe, with Instruction::matrix and a plain record. A wmma product is one of
  // these, with its whole shape. Its loads and stores are no action of their own: like the machine
  // code, they are several instructions, each a load or a store (or one of the next two) of its own
  // registers, with its own record. Transposing a matrix in registers is a shuffle.
  matrix_multiply,

  // On the load/store pipe, for Instruction::matrices 8 x 8 matrices in shared memory. All lanes
  // execute, but only the first 8 x matrices have addresses: each of a row, whose 16 bytes are the
  // access_bytes. A matrix takes one pass if its rows lie in different banks.
  load_matrix,
  store_matrix,

  // On the load/store pipe: access_bytes for each lane from global to shared memory, through no
  // register. It honours skips_l1. It issues once and counts as one instruction, but always has two
  // records in a row: first the shared addresses, then the global ones. The second has no stack
  // changes, and executes only those lanes that read, which may be none: the rest write zeros.
  async_copy,

  // On the control pipe.
  async_commit,    // closes a group: the warp's copies since the last commit, which may be none
  async_wait,      // waits until only the newest Record::value groups, at most, are unfinished
  async_wait_all,  // commits, then waits for every group
};
inline constexpr Action kLastAction = Action::async_wait_all;

constexpr bool is_tensor_or_copy(Action action) { return action >= Action::matrix_multiply; }

// Local addresses are offsets in a thread's own memory, shared ones in the block's. Constant ones
// are offsets in a bank that starts with the kernel's parameters.
enum class Space : std::uint8_t { global, shared, local, constant };

// Anything but `plain` takes effect at the L2 slice when it is global. Atomics are never plain;
// volatile is `relaxed`. A release first waits as a fence does; an acquire holds the warp until it
// returns, then invalidates L1.
enum class Order : std::uint8_t { plain, relaxed, acquire, release, acquire_release };

// The 32-bit registers and the predicates of a kernel, numbered together from 0.
using RegisterId = std::uint16_t;

struct SourceLine {
  int file = -1;  // in Kernel::files
  int line = 0;   // 0 if unknown
};

inline constexpr int kInstructionBytes = 16;

struct Instruction {
  Action action = Action::compute;
  Pipe pipe = Pipe::integer;
  Order order = Order::plain;
  bool skips_l1 = false;      // a load that is cached in L2 alone
  bool block_scope = false;   // a fence, acquire or release that orders only within the block
  bool adds_floats = false;   // an atomic
  bool guarded = false;       // the first of `reads` is a predicate that guards it
  bool wide_product = false;  // on the imad pipe: all 64 bits or the high 32, in two turns
  int l2_fetch_bytes = 0;     // a load that misses L2 brings in an aligned 64 or 128 bytes
  int access_bytes = 0;       // for each lane: a power of two up to 32; if shared, also 12 or 24
  int flops = 0;              // for each lane; a fused multiply-add is two
  std::vector<RegisterId> reads;  // the guard and the address too; a 64-bit value is two registers
  std::vector<RegisterId> writes;
  std::optional<std::uint32_t> constant;  // an operand read straight from the constant bank
  int matrices = 0;                       // of a load_matrix or store_matrix: 1, 2 or 4
  std::optional<MatrixOperation> matrix;  // of a matrix_multiply
  std::uint32_t address = 0;              // in bytes from the kernel's start

  std::string text;   // for people
  SourceLine input;   // in the PTX or trace
  SourceLine source;  // in the CUDA source
};

}  // namespace warpsim
