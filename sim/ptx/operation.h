// What an instruction's dotted name says: the opcode and its modifiers. The meanings are those of
// NVIDIA's PTX ISA manual. Only the combinations that the instruction table allows get this far.
#pragma once

#include <cstdint>

#include "isa/instruction.h"
#include "ptx/types.h"

namespace warpsim::ptx {

// Beside each: `results <- sources` in Statement's order. Parts in (round brackets) may be absent.
// clang-format off
enum class Opcode : std::uint8_t {  // the passes test ranges of these, so keep each among its kind
  add, sub, div, rem, min, max, copysign,  // d <- a b
  mul, mul24,                              // d <- a b; integers have Mode lo, hi or wide
  mad, mad24,                              // d <- a b c; integers only, with the same modes
  fma,                                     // d <- a b c; a floating-point `mad` is this too
  sad,                                     // d <- a b c
  dp4a, dp2a,                              // d <- a b c; b has source_type; dp2a has Mode lo or hi
  abs, neg, popc, clz, bfind, brev,        // d <- a
  fns,                                     // d <- mask base offset
  szext, bmsk,                             // d <- a b; Mode wrap or clamp
  bfe,                                     // d <- a position length
  bfi,                                     // d <- inserted base position length
  // add.cc, addc and their kin. Both carries (borrows, for sub) are predicates, and always there:
  // `in` is the immediate 0 for add.cc, and `out` is a sink for addc without .cc.
  add_carry, sub_carry,                    // d out <- a b in
  mad_carry,                               // d out <- a b c in; Mode lo or hi

  bit_and, bit_or, bit_xor,                // d <- a b; on predicates too
  bit_not, cnot,                           // d <- a; bit_not on predicates too
  lop3,                                    // d (p) <- a b c table (q); p and q with `combine`
  shl, shr,                                // d <- a count
  shf_l, shf_r,                            // d <- low high count; Mode wrap or clamp
  prmt,                                    // d <- a b selector; Mode none or f4e to rc16

  // d <- a b c, on Operation::vector parts at once. See VideoModifiers.
  vadd, vsub, vavrg, vabsdiff, vmin, vmax, vshl, vshr, vmad, vset,

  rcp, sqrt, rsqrt, sin, cos, lg2, ex2, tanh,  // d <- a
  testp,                                   // p <- a; Mode finite to subnormal

  set,                                     // d <- a b (c); compares in source_type; c with `combine`
  setp,                                    // p (q) <- a b (c); c with `combine`
  selp,                                    // d <- a b p
  slct,                                    // d <- a b c; c has source_type

  mov,                                     // d <- a; on predicates too
  pack,                                    // d <- 2 or 4 equal parts, lowest first
  unpack,                                  // 2 or 4 equal parts, lowest first <- a
  cvt,                                     // d <- a (b (random)); of a pair, a is the upper half
  cvt_pack,                                // d <- a b (c)
  // A global address is the same as its generic one.
  cvta,                                    // d <- a; from `space` to generic
  cvta_to,                                 // d <- a; from generic to `space`
  isspacep,                                // p <- a end; `end` of the parameters, in their bank
  mbarrier_pending,                        // d <- state
  inert,                                   // (d) <- ...; changes nothing here, and d is 0

  // These use Statement::address.
  ld,                                      // `vector` values <- ; ldu is this too
  st,                                      // <- `vector` values
  atom,                                    // (d) <- b (c); `red` is this with no result
  prefetch,                                // <-
  tex,                                     // `vector` values <- x offset; the address is the handle
  txq,                                     // d <- ; Mode width to addr_mode_0, or none for 0
  mbarrier_init,                           // <- count
  mbarrier_inval,                          // <-
  mbarrier_arrive, mbarrier_drop,          // (state) <- count
  mbarrier_track,                          // <- ; adds an arrival to wait for, and makes it
  mbarrier_test, mbarrier_parity,          // p <- state; p <- parity
  ldmatrix,                                // `vector` registers <-
  stmatrix,                                // <- `vector` registers
  cp_async,                                // <- size (read); also to Statement::destination.
                                           // `read` is a count of bytes, or a predicate for none
  async_commit, async_wait_all,
  async_wait,                              // <- groups

  // See ptx/fragments.h for the registers of each matrix. wmma.mma is this too.
  mma,  // D <- A B C (metadata selector) (a_scales byte thread b_scales byte thread)
  movmatrix,                               // d <- a

  // Without .sync, `members` is the immediate 0xffffffff.
  shfl,                                    // d (p) <- a b c members; Mode up, down, bfly or idx
  vote,                                    // d <- p members; Mode all, any, uni or ballot
  match,                                   // d (p) <- a members; Mode any or all
  redux,                                   // d <- a members; by `combine`
  activemask,                              // d <-

  // `threads` is the immediate 0 for the whole block.
  bar_sync, bar_arrive,                    // <- barrier threads
  bar_red,                                 // d <- barrier threads p; `combine` is popc, and or or
  bar_warp,                                // <- members
  fence,                                   // membar too
  nanosleep,                               // <- nanoseconds

  bra,                                     // to Statement::target
  exit,                                    // a kernel's `ret` too
  trap,

  // Until a function is linked, these two carry its arguments and results.
  call,                                    // return_address <- (pointer); see Statement::callees
  ret,                                     // <- return_address
  stack_allocate,                          // d (top) <- bytes alignment (top); this is alloca
  // See parse/system_functions.cpp.
  vprintf,                                 // count <- format arguments
  assert_fail,                             // <- claim file line function character_bytes
  heap_allocate,                           // d <- bytes alignment ticket
  heap_release,                            // <- block ticket
  first_lane,                              // p <- ; true in the lowest lane that executes
  filler,  // (d) <- ...; a machine instruction that only takes time. See passes/expansion_table.cpp

  // lower_kernel() leaves none of these.
  enter,                                   // parameters return_address <- ; starts a function
  stacksave,                               // d <-
  stackrestore,                            // <- a
  unsupported,
  wmma_load,                               // a fragment <- (stride)
  wmma_store,                              // <- a fragment (stride)
};

// `none` is to nearest even, where an instruction rounds at all.
enum class Rounding : std::uint8_t { none, nearest, zero, down, up, away, stochastic };

// lo, ls, hi and hs are read as lt, le, gt and ge: the type says whether they are signed.
enum class Compare : std::uint8_t {
  none, eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu, num, nan,
};

// How set and setp take in their third operand, and what atom, redux and bar_red compute.
enum class Combine : std::uint8_t {
  none, bit_and, bit_or, bit_xor, add, min, max, inc, dec, exch, cas, popc,
};

// Variants of which an instruction has at most one.
enum class Mode : std::uint8_t {
  none,
  lo, hi, wide,                                                // mul, mad
  wrap, clamp,                                                 // shf
  shiftamt,                                                    // bfind
  f4e, b4e, rc8, ecl, ecr, rc16,                               // prmt
  finite, infinite, number, notanumber, normal, subnormal,     // testp
  up, down, bfly, idx,                                         // shfl
  all, any, uni, ballot,                                       // vote, match
  approx, full,                                                // div and special functions
  width, normalized_coords, filter_mode, addr_mode_0,          // txq
};
// clang-format on

// lower_kernel() leaves no `param`: a kernel's parameters are at the start of the constant bank.
enum class StateSpace : std::uint8_t { generic, global, shared, local, constant, param };

enum class Fragment : std::uint8_t { a, b, c, d };  // of D = A * B + C

// What only matrix instructions say.
struct MatrixModifiers {
  MatrixShape shape;
  Type types[4] = {};  // of the elements, by Fragment
  Type scale_type = Type::none;
  std::uint8_t scales = 0;       // for each row of A and column of B
  Fragment moved = Fragment::a;  // by wmma.load or wmma.store
  bool by_columns[2] = {};       // .col, for A and B or for what is moved
  bool sparse = false;           // .sp
  bool packed_fp4 = false;       // .kind::mxf4 and .kind::mxf4nvf4
  bool transposed = false;       // .trans
  bool wmma = false;

  Type type(Fragment fragment) const { return types[static_cast<int>(fragment)]; }
  bool operator==(const MatrixModifiers&) const = default;
};

// The ".b2" or ".h10" after an operand of a video instruction: which of its bytes or halves count.
struct VideoSelector {
  std::uint8_t bits = 32;    // of a part
  std::uint8_t count = 1;    // of the parts that are named
  std::uint16_t digits = 0;  // their numbers, one in each four bits, with the last lowest

  int part(int position) const { return digits >> 4 * position & 0xf; }
  bool operator==(const VideoSelector&) const = default;
};

// What only video instructions say. The second operation is Operation::combine.
struct VideoModifiers {
  Type a_type = Type::none;
  Type b_type = Type::none;
  VideoSelector a, b, d;
  bool negates_product = false;  // the rest is for vmad
  bool negates_c = false;
  bool plus_one = false;   // .po
  std::uint8_t shift = 0;  // .shr7, .shr15

  bool operator==(const VideoModifiers&) const = default;
};

constexpr bool is_video(Opcode opcode) { return opcode >= Opcode::vadd && opcode <= Opcode::vset; }
constexpr bool is_mbarrier(Opcode opcode) {
  return opcode >= Opcode::mbarrier_init && opcode <= Opcode::mbarrier_parity;
}

struct Operation {
  Opcode opcode = Opcode::unsupported;
  Type type = Type::none;         // the first that is written; of the factors for Mode::wide
  Type source_type = Type::none;  // the second, in cvt, set and slct
  Mode mode = Mode::none;
  Rounding rounding = Rounding::none;
  Compare compare = Compare::none;
  Combine combine = Combine::none;
  StateSpace space = StateSpace::generic;
  Order order = Order::plain;  // never plain for an atomic; volatile is relaxed
  std::uint8_t vector = 1;     // elements in an access
  bool integral = false;       // cvt rounds to a whole number: .rni, .rzi, .rmi, .rpi
  bool ftz = false;
  bool sat = false;
  bool satfinite = false;           // too large becomes the largest number
  bool relu = false;                // negative results become 0
  bool xor_sign = false;            // min.xorsign.abs, max.xorsign.abs
  bool nan_wins = false;            // min.NaN, max.NaN
  bool skips_l1 = false;            // .cg, .cv
  bool read_only = false;           // .nc
  bool block_scope = false;         // .cta
  bool syncs = false;               // .sync: it waits for the lanes that take part
  std::uint8_t l2_fetch_bytes = 0;  // .L2::64B and so on
  MatrixModifiers matrix;
  VideoModifiers video;

  bool operator==(const Operation&) const = default;
};

}  // namespace warpsim::ptx
