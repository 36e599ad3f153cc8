#include "simulator/needs_counter.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "isa/host.h"
#include "isa/warp_tap.h"
#include "memory/footprint.h"
#include "report/analysis/capabilities.h"
#include "simulator/l2_leftovers.h"
#include "sm/coalescer.h"
#include "sm/pipes.h"
#include "sm/scoreboard.h"
#include "sm/shared_memory.h"
#include "sm/tensor_counters.h"
#include "trace/warp_block.h"

namespace warpsim {
namespace {

constexpr LaunchSlot kCountingSlot = 0;
constexpr LaunchSlot kHistorySlot = 1;  // the footprint of all launches so far

// A warp as if it had the machine to itself.
struct LoneWarp {
  RecordReader reader;
  Scoreboard scoreboard;
  Cycle now = 0;
  Address constant_line = 0;  // of its last operand from the constant bank
};

}  // namespace

class NeedsCounter::Tally {
 public:
  Tally(Config& config, const Machine& machine, const TensorDesign& tensor)
      : config_{config}, machine_{machine}, tensor_{tensor} {}

  void start(const Launch& launch) {
    kernel_ = launch.kernel;
    code_.emplace(*kernel_, 0, tensor_);
    has_one_warp_ = launch.grid.count() == 1 && launch.warps_per_block(warp_size()) == 1;
    leftovers_.start(*kernel_);
  }

  int warp_size() const { return machine_.warp_size; }
  std::size_t scoreboard_size() const { return code_->scoreboard_size(); }

  void count(LoneWarp& warp, const Batch& batch) {
    Record record;
    for (warp.reader.start(batch.records); !warp.reader.empty();) {
      warp.reader.read(record, warp_size());
      if (record.retry) continue;
      const Decoded& instruction = code_->instructions()[record.instruction];
      const Address line = instruction.constant_line;
      if (line != 0 && std::exchange(warp.constant_line, line) != line) ++constant_lookups_;
      PipeKind& pipe = pipes_[instruction.pipe];
      pipe.issued.add(kCountingSlot);
      const Cycle issue = std::max(warp.now, warp.scoreboard.wait_of(instruction).until);
      Cycle latency = pipe.latency;
      if (instruction.pipe == Pipe::load_store) latency = access(instruction, record, warp.reader);
      if (instruction.action == Action::matrix_multiply) {
        const MatrixCost& cost = code_->matrix_cost(instruction.index);
        products_.count(instruction, cost, count_lanes(record.executing), kCountingSlot);
        latency = std::max(cost.busy, latency + cost.chain);
      }
      warp.scoreboard.set_written(instruction, issue + latency, Stall::wait);
      warp.now = issue + (instruction.action == Action::branch ? latency : 1);
    }
  }

  void end_block(Cycle chain) {
    chains_.longest = std::max<std::uint64_t>(chains_.longest, chain);
    chains_.sum += chain;
    ++blocks_;
  }

  void collect(LaunchResult& result) {
    Counts counts = config_.take_counts(kCountingSlot);
    counts.set("sm.blocks", std::exchange(blocks_, 0));
    counts.set("constant.hits", std::exchange(constant_lookups_, 0));
    counts.set("global.atomic_conflicts", std::exchange(atomic_conflicts_, 0));
    counts.set("l2.atomic_rounds", std::exchange(rounds_in_l2_, 0));
    counts.set("host.bytes_written", std::exchange(sectors_to_host_, 0) * kSectorBytes);
    for (Traffic* traffic : {&loads_, &stores_, &atomics_, &local_loads_, &local_stores_}) {
      counts.add("l1.bytes", traffic->sectors * kSectorBytes);
      counts.set(traffic->name + "_requests", std::exchange(traffic->requests, 0));
      counts.set(traffic->name + "_sectors", std::exchange(traffic->sectors, 0));
    }
    footprint_.forget(kCountingSlot);
    result.needs_counted = true;
    result.chains = std::exchange(chains_, {});
    const std::uint64_t inputs = counts.of("footprint.input_sectors");
    const std::uint64_t fresh = config_.take_counts(kHistorySlot).of("footprint.input_sectors");
    result.l2_bytes_at_start =
        leftovers_.end(inputs + counts.of("footprint.written_sectors"), inputs - fresh);
    for (const auto& [name, count] : result.counters) counts.set(name, count);
    result.counters = counts;
  }

 private:
  struct Traffic {
    std::string name;
    std::uint64_t requests = 0;
    std::uint64_t sectors = 0;
  };

  // Returns the least latency that the access can have.
  Cycle access(const Decoded& instruction, Record record, RecordReader& reader) {
    record.executing = addressing_lanes(kernel_->instructions[instruction.index], record.executing);
    Record read;  // of a copy
    if (instruction.action == Action::async_copy) reader.read(read, warp_size());
    if (record.executing == 0) return 0;
    if (instruction.action == Action::shuffle) return banks_.latency(1);
    if (record.addresses.form == LaneAddresses::Form::none) return 0;
    if (record.addresses.space == Space::constant) return load_constants(record);
    if (record.addresses.space != Space::shared) return through_l1(instruction, record);
    banks_.access(instruction.action, record.addresses, record.executing, instruction.access_bytes,
                  kCountingSlot);
    if (read.executing != 0) through_l1(instruction, read);
    return banks_.latency(1);
  }

  Cycle load_constants(const Record& record) {
    addresses_.clear();
    for (const int lane : Bits{record.executing}) addresses_.push_back(record.addresses.of(lane));
    std::ranges::sort(addresses_);
    constant_lookups_ += std::unique(addresses_.begin(), addresses_.end()) - addresses_.begin();
    return constant_latency_;
  }

  Cycle through_l1(const Decoded& instruction, const Record& record) {
    const Action action = instruction.action;
    if (record.addresses.space == Space::local) {
      coalescer_.local(record.addresses, record.executing, instruction.access_bytes, 0, lines_);
      add_lines(action == Action::load ? local_loads_ : local_stores_);
      return whole_cycles(latencies_.l1);
    }
    if (action == Action::atomic) {
      Coalescer::by_lane(record.addresses, record.executing, instruction.access_bytes, lines_);
      Coalescer::count_rounds(record.addresses, lines_);
    } else {
      Coalescer::global(record.addresses, record.executing, instruction.access_bytes, lines_);
    }
    add_lines(action == Action::atomic ? atomics_ : action == Action::store ? stores_ : loads_);
    const Access kind = action == Action::atomic  ? Access::atomic
                        : action == Action::store ? Access::write
                                                  : Access::read;
    const std::uint64_t inputs_before = inputs_so_far();
    bool reaches_host = false;
    for (const LineAccess& line : lines_) {
      atomic_conflicts_ += line.rounds - 1;
      if (may_be_on_host(line.line * kLineBytes)) {
        if (modifies(kind)) sectors_to_host_ += count_sectors(line.sectors);
        reaches_host = true;
        continue;
      }
      if (kind == Access::atomic) rounds_in_l2_ += line.rounds;
      for (const LaunchSlot slot : {kCountingSlot, kHistorySlot}) {
        footprint_.touch(
            {.line = line.line, .launch = slot, .access = kind, .sectors = line.sectors});
      }
    }

    if (reaches_host) return whole_cycles(latencies_.l1);

    // Another warp may have fetched the data, so only a warp on its own is sure to miss.
    const bool misses_l1 = has_one_warp_ && !l1_prefetches_ && inputs_so_far() > inputs_before;
    if (misses_l1 && leftovers_.is_cold()) return whole_cycles(latencies_.dram);
    const bool bypasses = instruction.order != Order::plain || instruction.skips_l1 || !has_l1_;
    return whole_cycles(misses_l1 || bypasses ? latencies_.l2 : latencies_.l1);
  }

  bool may_be_on_host(Address address) const {
    const Residence residence = residence_of(address);
    return has_host_link_ &&
           (residence == Residence::host || (residence == Residence::managed && coherent_));
  }

  void add_lines(Traffic& traffic) const {
    ++traffic.requests;
    for (const LineAccess& line : lines_) traffic.sectors += count_sectors(line.sectors);
  }

  std::uint64_t inputs_so_far() const {
    std::uint64_t sectors = 0;
    for (const std::uint64_t* cell : input_cells_)
      sectors += cell[kCountingSlot * kCountersPerPage];
    return sectors;
  }

  static Cycle whole_cycles(double cycles) { return static_cast<Cycle>(cycles); }

  Config& config_;
  const Machine& machine_;
  const TensorDesign& tensor_;
  Scope root_{config_};
  PipeKinds pipes_{root_.child("sm")};
  TensorCounters products_{root_.child("sm")};
  SharedMemory banks_{root_, machine_.warp_size};
  Coalescer coalescer_{machine_.warp_size};
  Footprint footprint_{root_};
  std::vector<const std::uint64_t*> input_cells_ = config_.cells_of("footprint.input_sectors");
  LoadLatencies latencies_ = load_latencies(machine_);
  Cycle constant_latency_ = whole_cycles(setting(machine_, "constant.latency"));
  bool has_l1_ = setting(machine_, "l1.enabled") != 0;
  bool has_host_link_ = setting(machine_, "host.integrated") == 0;
  bool coherent_ = setting(machine_, "host.coherent") != 0;
  bool l1_prefetches_ = has_prefetcher(machine_, "l1");
  L2Leftovers leftovers_{machine_};

  // Of the launch at hand.
  std::shared_ptr<const Kernel> kernel_;
  std::optional<DecodedKernel> code_;
  bool has_one_warp_ = false;
  Traffic loads_{"global.load"};
  Traffic stores_{"global.store"};
  Traffic atomics_{"global.atomic"};
  Traffic local_loads_{"local.load"};
  Traffic local_stores_{"local.store"};
  std::uint64_t atomic_conflicts_ = 0;
  std::uint64_t rounds_in_l2_ = 0;
  std::uint64_t sectors_to_host_ = 0;
  std::uint64_t constant_lookups_ = 0;
  std::uint64_t blocks_ = 0;
  LatencyChains chains_;
  std::vector<LineAccess> lines_;
  std::vector<Address> addresses_;
};

namespace {

struct CountedBlock;

class CountedWarp final : public WarpTap {
 public:
  CountedWarp(CountedBlock& block, WarpStream& source, std::size_t scoreboard_size)
      : WarpTap{source}, block_{block} {
    state_.scoreboard.reset(scoreboard_size);
  }

  Batch next_batch(IssueTime now) override;

 private:
  CountedBlock& block_;
  LoneWarp state_;
};

struct CountedBlock : BlockOf<CountedWarp> {
  std::unique_ptr<BlockStream> source;
  NeedsCounter::Tally* tally = nullptr;
  std::size_t ended = 0;
  Cycle chain = 0;
};

Batch CountedWarp::next_batch(IssueTime now) {
  const Batch batch = source().next_batch(now);
  block_.tally->count(state_, batch);
  if (batch.next != kNoInstruction) return batch;
  block_.chain = std::max(block_.chain, state_.now);
  if (++block_.ended == block_.warps.size()) block_.tally->end_block(block_.chain);
  return batch;
}

class CountedBlocks final : public BlockSource {
 public:
  CountedBlocks(Launch source, NeedsCounter::Tally& tally)
      : source_{std::move(source)}, tally_{tally} {}

  std::unique_ptr<BlockStream> start_block(std::uint64_t index, int sm) override {
    auto block = std::make_unique<CountedBlock>();
    block->source = source_.blocks->start_block(index, sm);
    block->tally = &tally_;
    const int warps = source_.warps_per_block(tally_.warp_size());
    block->warps.reserve(warps);
    for (int warp = 0; warp < warps; ++warp) {
      block->warps.emplace_back(*block, block->source->warp(warp), tally_.scoreboard_size());
    }
    return block;
  }

 private:
  Launch source_;
  NeedsCounter::Tally& tally_;
};

}  // namespace

NeedsCounter::NeedsCounter(Config& config, const Machine& machine, const TensorDesign& tensor)
    : tally_{std::make_unique<Tally>(config, machine, tensor)} {}

NeedsCounter::~NeedsCounter() = default;

Launch NeedsCounter::tap(Launch launch) {
  tally_->start(launch);
  launch.blocks = std::make_shared<CountedBlocks>(launch, *tally_);
  return launch;
}

void NeedsCounter::collect(LaunchResult& result) { tally_->collect(result); }

}  // namespace warpsim
