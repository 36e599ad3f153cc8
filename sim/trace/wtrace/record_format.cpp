#include "trace/wtrace/record_format.h"

#include "isa/barriers.h"
#include "trace/warp_block.h"
#include "trace/wtrace/fields.h"

namespace warpsim {
namespace {

// A record starts with these flags, and the flagged parts follow in this order. The numbers are in
// users' files: add to them, and never change one.
constexpr std::uint64_t kStoresJump = 1;
constexpr std::uint64_t kStoresActive = 2;
constexpr std::uint64_t kStoresExecuting = 4;
constexpr std::uint64_t kStoresStack = 8;
constexpr std::uint64_t kStoresValue = 16;
constexpr std::uint64_t kStoresAddresses = 32;
constexpr std::uint64_t kStoresRetry = 64;
constexpr std::uint64_t kKnownRecordFlags = 127;

constexpr std::size_t kLongestRecordBytes = 1024;  // with 64 scattered addresses

enum class StoredLayout { line, rows, scattered };

std::int32_t decode_stride(ByteReader& in) {
  const auto stride = static_cast<std::int64_t>(in.delta());
  in.check(stride == static_cast<std::int32_t>(stride), "a stride is too large");
  return static_cast<std::int32_t>(stride);
}

}  // namespace

void RecordEncoder::encode(RecordReader& records, int warp_size, std::string& out) {
  std::array<char, kChunkBytes> staged;
  ByteCursor cursor{staged.data()};
  const auto size = [&] { return static_cast<std::size_t>(cursor.at - staged.data()); };
  const std::size_t room = kChunkBytes - out.size();
  for (Record record; !records.empty() && size() + kLongestRecordBytes <= room;) {
    records.read(record, warp_size);
    cursor = encode_record(record, cursor);
  }
  out.append(staged.data(), size());
}

inline ByteCursor RecordEncoder::encode_record(const Record& record, ByteCursor out) {
  const std::uint64_t flags =
      (record.instruction != history_.next ? kStoresJump : 0) |
      (record.active != history_.active ? kStoresActive : 0) |
      (record.executing != record.active ? kStoresExecuting : 0) |
      (record.pushes != 0 || record.pops != 0 ? kStoresStack : 0) |
      (record.value != 0 ? kStoresValue : 0) |
      (record.addresses.form != LaneAddresses::Form::none ? kStoresAddresses : 0) |
      (record.retry ? kStoresRetry : 0);
  put_number(out, flags);
  if ((flags & kStoresJump) != 0) put_delta(out, std::uint64_t{record.instruction} - history_.next);
  history_.next = record.instruction + 1;
  if (flags <= kStoresJump) return out;

  if ((flags & kStoresActive) != 0) put_number(out, history_.active = record.active);
  if ((flags & kStoresExecuting) != 0) put_number(out, record.executing);
  if ((flags & kStoresStack) != 0) {
    put_number(out, record.pushes);
    put_number(out, record.pops);
  }
  if ((flags & kStoresValue) != 0) put_number(out, record.value);
  return (flags & kStoresAddresses) != 0 ? encode_addresses(record, out) : out;
}

ByteCursor RecordEncoder::encode_addresses(const Record& record, ByteCursor out) {
  const LaneAddresses& addresses = record.addresses;
  const AffineShape& shape = addresses.shape;
  StoredLayout layout = StoredLayout::scattered;
  if (addresses.form == LaneAddresses::Form::affine) {
    layout = shape == AffineShape{shape.stride} ? StoredLayout::line : StoredLayout::rows;
  }
  put_number(out, static_cast<std::uint64_t>(addresses.space));
  put_number(out, static_cast<std::uint64_t>(layout));

  Address previous = history_.predict(record.instruction);
  if (layout == StoredLayout::scattered) {
    for (const int lane : Bits{record.executing}) {
      const Address address = addresses.of(lane);
      put_delta(out, address - previous);
      previous = address;
    }
    history_.remember(record.instruction, previous);
    return out;
  }
  put_delta(out, addresses.base - previous);
  history_.remember(record.instruction, addresses.base);
  put_delta(out, std::int64_t{shape.stride});
  if (layout == StoredLayout::rows) {
    put_delta(out, std::int64_t{shape.row_stride});
    put_number(out, shape.row_shift);
  }
  return out;
}

bool RecordDecoder::awaits_retry() const { return (flags_ & kStoresRetry) != 0; }

InstructionIndex RecordDecoder::start(ByteReader& in) {
  flags_ = in.number();
  if (flags_ > kKnownRecordFlags) refuse_newer(in.path(), "a kind of record");
  const std::uint64_t index = history_.next + ((flags_ & kStoresJump) != 0 ? in.delta() : 0);
  in.check(index < kernel_.instructions.size(), "a record's instruction is missing");
  in.check(!in_copy_ || index == instruction_, "a copy has no source");
  instruction_ = static_cast<InstructionIndex>(index);
  history_.next = instruction_ + 1;
  return instruction_;
}

void RecordDecoder::finish(ByteReader& in, RecordWriter& out) {
  if (flags_ <= kStoresJump && !accesses_memory(kernel_.instructions[instruction_].action)) {
    out.add(instruction_, history_.active);
  } else {
    finish_flagged(in, out);
  }
}

void RecordDecoder::finish_flagged(ByteReader& in, RecordWriter& out) {
  if ((flags_ & kStoresActive) != 0) history_.active = in.number();
  Record record{instruction_, history_.active, history_.active};
  if ((flags_ & kStoresExecuting) != 0) record.executing = in.number();
  in.check(record.active != 0 && (record.active & ~lanes_) == 0 &&
               (record.executing & ~record.active) == 0,
           "a record's lanes are impossible");
  if ((flags_ & kStoresStack) != 0) {
    record.pushes = in.number_up_to(UINT16_MAX, "a record has too many pushes");
    record.pops = in.number_up_to(UINT16_MAX, "a record has too many pops");
  }
  if ((flags_ & kStoresValue) != 0) record.value = in.number_up_to(UINT32_MAX, "a bad value");
  record.retry = (flags_ & kStoresRetry) != 0;

  const Action action = kernel_.instructions[instruction_].action;
  in.check(!is_barrier(action) || (record.value & 0xff) < kBarrierCount, "a bad barrier");
  const bool access = accesses_memory(action) && record.executing != 0;
  const bool addressed = (flags_ & kStoresAddresses) != 0;
  in.check(record.retry ? access || !addressed : access == addressed,
           "a record does not match its instruction");
  AddressScratch scratch;
  if (addressed) decode_addresses(in, record, scratch);
  if (action == Action::async_copy) check_copy(in, record);
  out.add(record, warp_size_);
}

// Its first record has the shared addresses, and its second the global ones.
void RecordDecoder::check_copy(const ByteReader& in, const Record& record) {
  const Space space = in_copy_ ? Space::global : Space::shared;
  const bool sound = record.retry ? !in_copy_
                                  : (record.executing == 0 || record.addresses.space == space) &&
                                        (!in_copy_ || (record.executing & ~copying_) == 0);
  in.check(sound, "a copy's records do not match");
  in_copy_ = !in_copy_ && !record.retry;
  copying_ = record.executing;
}

void RecordDecoder::decode_addresses(ByteReader& in, Record& record, AddressScratch& scratch) {
  const Instruction& instruction = kernel_.instructions[instruction_];
  const Space space = read_member(in, Space::constant, "memory space");
  in.check(space != Space::constant || instruction.action == Action::load, "a constant is written");
  in.check(space == Space::shared || !moves_matrices(instruction.action), "a matrix is not shared");
  in.check(space == Space::shared || instruction.access_bytes % 3 != 0,
           "an access of three elements is not shared");
  const StoredLayout layout = read_member(in, StoredLayout::scattered, "address layout");

  LaneAddresses& addresses = record.addresses;
  const auto unaligned = static_cast<Address>(alignment_of(instruction.access_bytes) - 1);
  Address address = history_.predict(instruction_);
  const LaneMask lanes = addressing_lanes(instruction, record.executing);
  Address all_bits = 0;
  if (layout == StoredLayout::scattered) {
    std::array<Address, kMaxWarpSize> each{};
    for (const int lane : Bits{record.executing}) each[lane] = address += in.delta();
    for (const int lane : Bits{lanes}) all_bits |= each[lane];
    addresses = pack_addresses(space, std::span{each}.first(warp_size_), record.executing, scratch);
  } else {
    addresses.form = LaneAddresses::Form::affine;
    addresses.space = space;
    addresses.base = address += in.delta();
    addresses.shape.stride = decode_stride(in);
    if (layout == StoredLayout::rows) {
      addresses.shape.row_stride = decode_stride(in);
      addresses.shape.row_shift = in.number_up_to(AffineShape{}.row_shift, "a row is too long");
    }
    // A base or stride that is not aligned is still sound if it misleads only idle lanes.
    if (((address | addresses.shape.stride | addresses.shape.row_stride) & unaligned) != 0) {
      for (const int lane : Bits{lanes}) all_bits |= addresses.of(lane);
    }
  }
  in.check((all_bits & unaligned) == 0, "an address is misaligned");
  history_.remember(instruction_, address);
}

}  // namespace warpsim
