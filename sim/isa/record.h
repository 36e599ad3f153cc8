// One dynamic instruction of a warp, and its packed form. Thousands of warps each hold a batch of
// records, so the usual one takes a single 32-bit word.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "base/units.h"
#include "isa/instruction.h"
#include "isa/lanes.h"

namespace warpsim {

using InstructionIndex = std::uint32_t;  // in Kernel::instructions
inline constexpr InstructionIndex kNoInstruction = (1U << 22) - 1;

// Lanes in rows of 2^row_shift, as a two-dimensional block lays them out. Plain base + stride has
// one row, with a row_shift of 6.
struct AffineShape {
  std::int32_t stride = 0;
  std::int32_t row_stride = 0;
  std::uint32_t row_shift = 6;

  bool operator==(const AffineShape&) const = default;
};

// The addresses of the executing lanes. A list points into the batch, and lives as long as it.
struct LaneAddresses {
  enum class Form : std::uint8_t { none, affine, offsets, list };

  Form form = Form::none;
  Space space = Space::global;
  AffineShape shape;
  Address base = 0;
  const std::uint32_t* words = nullptr;  // for every lane: an offset from `base`, or two halves

  Address of(int lane) const {
    const auto index = static_cast<std::size_t>(lane);
    if (form == Form::offsets) return base + words[index];
    if (form == Form::list) return words[2 * index] | Address{words[2 * index + 1]} << 32;
    const std::int64_t row = lane >> shape.row_shift;
    return base + (lane - (row << shape.row_shift)) * shape.stride + row * shape.row_stride;
  }
};

struct Record {
  InstructionIndex instruction = 0;
  LaneMask active = 0;     // on the path that the SIMT stack is running
  LaneMask executing = 0;  // active, and the guard is true
  int pushes = 0;          // on the SIMT stack, since the warp's last record
  int pops = 0;
  std::uint32_t value = 0;  // barrier_value() of a barrier; nanoseconds of a sleep; groups
  // Nothing issues yet. If the next record is for the same instruction, that needs an ordered
  // access in flight, and the warp waits until one of its block returns. Otherwise these lanes wait
  // at a .sync instruction, and others go on.
  bool retry = false;
  LaneAddresses addresses;  // of a load, store or atomic with executing lanes
};

// `threads` is 0 for the whole block.
constexpr std::uint32_t barrier_value(std::uint32_t id, std::uint32_t threads) {
  return id | threads << 8;
}

// A record's first word is the instruction and these flags. The flagged parts follow in this order.
namespace record_bits {
inline constexpr std::uint32_t kActive = 1U << 22;     // two words; else as in the last record
inline constexpr std::uint32_t kExecuting = 1U << 23;  // two words; else all active lanes
inline constexpr std::uint32_t kStack = 1U << 24;      // one word
inline constexpr std::uint32_t kValue = 1U << 25;      // one word
inline constexpr std::uint32_t kRetry = 1U << 26;
inline constexpr std::uint32_t kRare = kActive | kExecuting | kStack | kValue | kRetry;
inline constexpr int kFormShift = 28;
inline constexpr int kSpaceShift = 30;
}  // namespace record_bits

// Packs a batch. Each warp has one, for its whole life.
class RecordWriter {
 public:
  void clear() { size_ = 0; }  // starts the next batch
  void restart() {             // for another warp, with a new reader
    size_ = 0;
    active_ = 0;
  }
  std::span<const std::uint32_t> words() const { return {words_.data(), size_}; }

  // The usual record: every active lane executes, and there is nothing more to say.
  void add(InstructionIndex instruction, LaneMask active) {
    if (active == active_) {
      *extend(1) = instruction;
    } else {
      add({.instruction = instruction, .active = active, .executing = active}, 0);
    }
  }
  void add(const Record& record, int warp_size);

  // A usual record with addresses.
  void add(InstructionIndex instruction, LaneMask active, const LaneAddresses& addresses,
           int warp_size) {
    if (active != active_ || addresses.form != LaneAddresses::Form::affine) {
      add({instruction, active, active, 0, 0, 0, false, addresses}, warp_size);
      return;
    }
    std::uint32_t* const at = extend(6);
    at[0] = instruction | bits_of(addresses);
    std::memcpy(at + 1, &addresses.base, sizeof addresses.base);
    at[3] = addresses.shape.stride;
    at[4] = addresses.shape.row_stride;
    at[5] = addresses.shape.row_shift;
  }

 private:
  static std::uint32_t bits_of(const LaneAddresses& addresses) {
    return static_cast<std::uint32_t>(addresses.form) << record_bits::kFormShift |
           static_cast<std::uint32_t>(addresses.space) << record_bits::kSpaceShift;
  }
  std::uint32_t* extend(std::size_t count) {
    size_ += count;
    if (size_ > words_.size()) grow();
    return &words_[size_ - count];
  }
  void grow();

  std::vector<std::uint32_t> words_;  // the first `size_` are the batch
  std::size_t size_ = 0;
  LaneMask active_ = 0;
};

// Chooses the shortest form for the addresses of `lanes`, of which there is at least one.
// `addresses` has one for each lane of the warp. The result may point into `scratch`.
using AddressScratch = std::uint32_t[2 * kMaxWarpSize];
LaneAddresses pack_addresses(Space space, std::span<const Address> addresses, LaneMask lanes,
                             AddressScratch& scratch);

// Unpacks the batches of one warp, in order.
class RecordReader {
 public:
  void start(std::span<const std::uint32_t> words) {
    next_ = words.data();
    end_ = next_ + words.size();
  }
  bool empty() const { return next_ == end_; }
  void host_prefetch() const { __builtin_prefetch(next_); }
  InstructionIndex peek() const { return *next_ & kNoInstruction; }

  void read(Record& record, int warp_size) {
    using namespace record_bits;
    const std::uint32_t head = *next_++;
    __builtin_prefetch(next_ + 16);  // thousands of warps take turns, each at its own place
    record.instruction = head & kNoInstruction;
    record.active = record.executing = active_;
    record.pushes = record.pops = 0;
    record.value = 0;
    record.retry = false;
    if ((head & kRare) != 0) read_rare_parts(head, record);

    using Form = LaneAddresses::Form;
    LaneAddresses& addresses = record.addresses;
    addresses.form = static_cast<Form>(head >> kFormShift & 3);
    if (addresses.form == Form::none) return;
    addresses.space = static_cast<Space>(head >> kSpaceShift);
    addresses.base = take<Address>();
    if (addresses.form == Form::affine) {
      addresses.shape = take<AffineShape>();
    } else {
      addresses.words = next_;
      next_ += addresses.form == Form::list ? 2 * warp_size : warp_size;
    }
  }

 private:
  void read_rare_parts(std::uint32_t head, Record& record) {
    using namespace record_bits;
    if ((head & kActive) != 0) record.active = active_ = take<LaneMask>();
    record.executing = (head & kExecuting) != 0 ? take<LaneMask>() : active_;
    const std::uint32_t stack = (head & kStack) != 0 ? *next_++ : 0;
    record.pushes = static_cast<int>(stack & 0xffff);
    record.pops = static_cast<int>(stack >> 16);
    record.value = (head & kValue) != 0 ? *next_++ : 0;
    record.retry = (head & kRetry) != 0;
  }

  template <typename T>
  T take() {
    T value;
    std::memcpy(static_cast<void*>(&value), next_, sizeof value);
    next_ += sizeof value / sizeof *next_;
    return value;
  }

  const std::uint32_t* next_ = nullptr;
  const std::uint32_t* end_ = nullptr;
  LaneMask active_ = 0;
};

}  // namespace warpsim
