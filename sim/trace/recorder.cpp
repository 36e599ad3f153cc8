// The tap: streams that pass every batch on unchanged, and keep a copy for the recording.
#include <utility>

#include "base/host_thread.h"
#include "isa/warp_tap.h"
#include "trace/recording.h"
#include "trace/warp_block.h"
#include "trace/wtrace/record_format.h"
#include "trace/wtrace/recording_writer.h"

namespace warpsim {

class Recorder::File : public RecordingWriter {
 public:
  using RecordingWriter::RecordingWriter;
};

namespace {

struct TappedBlock;

class TappedWarp final : public WarpTap {
 public:
  TappedWarp(TappedBlock& block, WarpStream& source, LaneMask lanes)
      : WarpTap{source}, block_{block}, encoder_{lanes} {}

  InstructionIndex first_instruction() override;
  Batch next_batch(IssueTime now) override;

  void describe(std::string& out) const {
    put_bytes(out, chunks_);
    put_bytes(out, records_);
  }

 private:
  void end();

  TappedBlock& block_;
  RecordReader reader_;
  std::string records_;  // since the last chunk
  std::string chunks_;   // how far each is from the one before
  FrameOffset last_chunk_ = 0;
  RecordEncoder encoder_;
  bool ended_ = false;
};

struct TappedBlock : BlockOf<TappedWarp> {
  void warp_ended() {
    if (++ended < warps.size()) return;
    std::string content;
    for (const TappedWarp& warp : warps) warp.describe(content);
    wait_for_earlier_modules();
    writer->add_block(launch, index, content);
  }

  std::unique_ptr<BlockStream> source;
  std::shared_ptr<RecordingWriter> writer;
  std::size_t launch = 0;
  std::uint64_t index = 0;
  std::size_t ended = 0;
};

void TappedWarp::end() {
  if (!std::exchange(ended_, true)) block_.warp_ended();
}

// A warp of an Accel-Sim trace may have no instruction, and then no batch need be asked for.
InstructionIndex TappedWarp::first_instruction() {
  const InstructionIndex first = source().first_instruction();
  if (first == kNoInstruction) end();
  return first;
}

Batch TappedWarp::next_batch(IssueTime now) {
  const Batch batch = source().next_batch(now);
  RecordingWriter& writer = *block_.writer;
  reader_.start(batch.records);
  for (;;) {
    encoder_.encode(reader_, writer.warp_size(), records_);
    if (reader_.empty()) break;
    wait_for_earlier_modules();
    const FrameOffset chunk = writer.add_chunk(records_);
    put_number(chunks_, chunk - std::exchange(last_chunk_, chunk));
    records_.clear();
  }
  if (batch.next == kNoInstruction) end();
  return batch;
}

class TappedBlocks final : public BlockSource {
 public:
  TappedBlocks(Launch source, std::shared_ptr<RecordingWriter> writer, std::size_t launch)
      : source_{std::move(source)}, writer_{std::move(writer)}, launch_{launch} {}

  std::unique_ptr<BlockStream> start_block(std::uint64_t index, int sm) override {
    auto block = std::make_unique<TappedBlock>();
    block->source = source_.blocks->start_block(index, sm);
    block->writer = writer_;
    block->launch = launch_;
    block->index = index;
    const int warp_size = writer_->warp_size();
    const int warps = source_.warps_per_block(warp_size);
    block->warps.reserve(warps);
    for (int warp = 0; warp < warps; ++warp) {
      block->warps.emplace_back(*block, block->source->warp(warp),
                                lanes_of_warp(source_.block, warp, warp_size));
    }
    return block;
  }

 private:
  Launch source_;
  std::shared_ptr<RecordingWriter> writer_;
  std::size_t launch_;
};

}  // namespace

Recorder::Recorder(const std::string& path, int warp_size)
    : file_{std::make_shared<File>(path, warp_size)} {}

Recorder::~Recorder() { file_->close(); }  // tapped launches may outlive the recorder

Launch Recorder::tap(Launch launch, int stream) {
  const std::size_t number = file_->add_launch(launch, stream);
  launch.blocks = std::make_shared<TappedBlocks>(launch, file_, number);
  return launch;
}

void Recorder::add_step(HostStep step) { file_->add_step(std::move(step)); }

void Recorder::finish() { file_->commit(); }

}  // namespace warpsim
