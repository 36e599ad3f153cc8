// The tap by which a survey sees the records of its blocks.
#include <algorithm>
#include <bit>
#include <utility>

#include "isa/warp_tap.h"
#include "simulator/sampling/survey.h"
#include "sm/coalescer.h"

namespace warpsim::sampling {
namespace {

constexpr std::uint64_t kEffortOfALine = 6;

// Roughly: it only has to tell one pattern from another.
int bank_passes(const Record& record) {
  constexpr int kBanks = 32;
  const LaneAddresses& addresses = record.addresses;
  if (addresses.form == LaneAddresses::Form::affine) {
    const auto words = static_cast<std::uint32_t>(addresses.shape.stride / 4);
    return words == 0 ? 1 : 1 << std::countr_zero(words | kBanks);
  }
  std::array<int, kBanks> lanes{};
  int most = 0;
  for (const int lane : Bits{record.executing}) {
    most = std::max(most, ++lanes[addresses.of(lane) / 4 % kBanks]);
  }
  return most;
}

}  // namespace

class Survey::Tap final : public BlockSource {
 public:
  Tap(Survey& survey, const Request& request, Findings& findings)
      : survey_{survey}, request_{request}, findings_{findings} {
    findings.efforts.assign(request.blocks.size(), 0);
  }

  std::unique_ptr<BlockStream> start_block(std::uint64_t position, int sm) override {
    return std::make_unique<Block>(*this, position, sm);
  }

 private:
  class Block;

  class Warp final : public WarpTap {
   public:
    Warp(Block& block, WarpStream& source, int index)
        : WarpTap{source}, block_{block}, index_{index} {}

    Batch next_batch(IssueTime now) override { return block_.next_batch(*this, now); }

   private:
    friend Block;

    Block& block_;
    int index_;
    RecordReader reader_;
    double instructions_ = 0;
    std::uint16_t steps_ = 0;
  };

  class Block final : public BlockStream {
   public:
    Block(Tap& tap, std::uint64_t position, int sm)
        : tap_{tap},
          position_{position},
          sm_{sm},
          running_{tap.survey_.launch_.warps_per_block(tap.warp_size_)} {
      const std::uint64_t index = tap.request_.blocks[position];
      tape_.rest = tap.survey_.tapes_->start_block(index, sm);
      warps_.reserve(running_);
      if (tap.request_.taped) tape_.tracks.reserve(running_);
      for (int warp = 0; warp < running_; ++warp) {
        WarpStream& source = tape_.rest->warp(warp);
        warps_.emplace_back(*this, source, warp);
        if (tap.request_.taped) tape_.tracks.push_back({source.first_instruction()});
      }
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() override {
      Work& work = tap_.findings_.work;
      work.amounts[Work::kBlocks] += 1;
      work.amounts[Work::kChains] += tape_.chain;
      work.longest_chain = std::max(work.longest_chain, tape_.chain);
      if (!tap_.request_.taped) return;
      if (running_ == 0) tape_.rest.reset();
      tap_.survey_.tapes_->keep(tap_.request_.blocks[position_], std::move(tape_));
    }

    WarpStream& warp(int index) override { return warps_[index]; }

    Batch next_batch(Warp& warp, IssueTime now) {
      Batch batch;
      try {
        batch = warp.source().next_batch(now);
      } catch (const Fault& fault) {
        tape_.faulted_warp = warp.index_;
        tape_.fault = fault.what();
        throw;
      }
      if (tap_.request_.taped) tape_.add(warp.index_, batch);
      if (batch.next == kNoInstruction) --running_;
      const Work& work = tap_.findings_.work;
      const double instructions = work.instructions;
      const double effort = work.effort;
      warp.reader_.start(batch.records);
      tap_.use_ = {.sm = static_cast<std::uint16_t>(sm_), .step = warp.steps_};
      tap_.count(warp.reader_);
      warp.steps_ = tap_.use_.step;
      warp.instructions_ += work.instructions - instructions;
      tape_.chain = std::max(tape_.chain, warp.instructions_);
      tap_.findings_.efforts[position_] += work.effort - effort;
      return batch;
    }

   private:
    Tap& tap_;
    std::uint64_t position_;
    int sm_;
    int running_;
    Tape tape_;
    std::vector<Warp> warps_;
  };

  void count(RecordReader& reader) {
    const KernelTraits::Summary* const summaries = survey_.traits_.instructions.data();
    Work& work = findings_.work;
    std::array<std::uint32_t, kPipeCount> by_pipe{};
    std::int64_t threads = 0;
    std::int64_t flops = 0;
    std::int64_t effort = 0;
    LaneMask counted = 0;
    std::int64_t lanes = 0;
    uses_.clear();
    for (Record record; !reader.empty();) {
      reader.read(record, warp_size_);
      if (record.retry) continue;
      const KernelTraits::Summary& summary = summaries[record.instruction];
      if (record.executing != counted) lanes = count_lanes(counted = record.executing);
      ++by_pipe[static_cast<int>(summary.pipe)];
      threads += lanes;
      flops += lanes * summary.flops;
      effort += summary.effort;
      if (summary.action == Action::compute) continue;
      if (summary.action == Action::sleep) work.amounts[Work::kSleepNs] += record.value;
      count_access(summary, record);
      if (summary.action != Action::async_copy) continue;
      reader.read(record, warp_size_);
      count_access(summary, record);
    }
    for (int pipe = 0; pipe < kPipeCount; ++pipe) {
      work.amounts[pipe] += by_pipe[pipe];
      work.instructions += by_pipe[pipe];
    }
    work.thread_instructions += static_cast<double>(threads);
    work.flops += static_cast<double>(flops);
    work.effort += static_cast<double>(effort);
    if (request_.on_lines) request_.on_lines(uses_);
  }

  void count_access(const KernelTraits::Summary& summary, const Record& record) {
    const LaneAddresses& addresses = record.addresses;
    if (addresses.form == LaneAddresses::Form::none || record.executing == 0) return;
    Work& work = findings_.work;
    if (addresses.space == Space::shared || addresses.space == Space::constant) {
      work.amounts[Work::kBankPasses] += bank_passes(record);
      return;
    }
    const bool is_atomic = summary.action == Action::atomic;
    if (addresses.space == Space::local) {
      coalescer_.local(addresses, record.executing, summary.access_bytes, 0, lines_);
    } else if (is_atomic) {
      Coalescer::by_lane(addresses, record.executing, summary.access_bytes, lines_);
      Coalescer::count_rounds(addresses, lines_);
    } else {
      Coalescer::global(addresses, record.executing, summary.access_bytes, lines_);
    }
    int sectors = 0;
    for (const LineAccess& line : lines_) sectors += count_sectors(line.sectors);
    work.amounts[Work::kLines] += static_cast<double>(lines_.size());
    work.amounts[Work::kSectors] += sectors;
    work.effort += static_cast<double>(kEffortOfALine * lines_.size());
    if (addresses.space == Space::local) return;

    const bool stores = summary.action == Action::store;
    const Access access = is_atomic ? Access::atomic : stores ? Access::write : Access::read;
    if (!stores) work.read_sectors += sectors;
    if (stores || is_atomic) work.written_sectors += sectors;
    ++use_.step;
    Span& span = survey_.spans_[record.instruction];
    for (const LineAccess& line : lines_) {
      if (is_atomic) work.amounts[Work::kAtomicTurns] += line.rounds;
      if (residence_of(line.line * kLineBytes) != Residence::device) work.leaves_device = true;
      span = {std::min(span.lowest, line.line), std::max(span.highest, line.line)};
      uses_.push_back({line.line, use_.sm, use_.step, access, line.sectors,
                       stores ? line.partial_sectors() : SectorMask{0}});
    }
  }

  Survey& survey_;
  const Request& request_;
  Findings& findings_;
  int warp_size_ = survey_.context_.machine.warp_size;
  Coalescer coalescer_{warp_size_};
  std::vector<LineAccess> lines_;
  LineUse use_;  // the SM and step of the batch in hand
  std::vector<LineUse> uses_;
};

Launch Survey::tap(const Request& request, Findings& findings) {
  Launch part = launch_;
  part.grid = {static_cast<std::uint32_t>(request.blocks.size())};
  part.blocks = std::make_shared<Tap>(*this, request, findings);
  return part;
}

}  // namespace warpsim::sampling
