// Checksums would stop every change to a .wtrace. So an input is one only if it starts like one;
// otherwise it is the contents of a directory, a kernel and a block, which are put into frames.
#include "trace/recording.h"

#include "fuzz/launches.h"
#include "fuzz/target.h"
#include "trace/written_trace.h"
#include "trace/wtrace/directory.h"

namespace warpsim::fuzz {
namespace {

constexpr std::string_view kPartBreak = "<part>";
constexpr std::size_t kMostRecordedBlocks = 4;

void frame_parts(std::string_view parts, const std::string& path) {
  const auto next_part = [&] {
    const std::string_view part = parts.substr(0, parts.find(kPartBreak));
    parts.remove_prefix(std::min(part.size() + kPartBreak.size(), parts.size()));
    return part;
  };
  Directory directory = decode_directory({next_part(), path});
  FrameWriter frames{path};
  std::ranges::fill(directory.kernels, frames.write(FrameKind::kernel, next_part()));
  std::string block;
  put_bytes(block, parts);
  const FrameOffset blocks = frames.write(FrameKind::blocks, block);
  std::string entries;
  for (std::size_t k = 0; k < kMostRecordedBlocks; ++k) {
    put_fixed(entries, blocks, 8);
    put_fixed(entries, 0, 4);
  }
  const FrameOffset index = frames.write(FrameKind::index, entries);
  for (LaunchEntry& launch : directory.launches) std::ranges::fill(launch.indexes, index);
  frames.commit(frames.write(FrameKind::directory, encode_directory(directory)));
}

// Of a recording of one block.
std::string parts_of(const std::string& path) {
  FrameReader frames{path};
  std::string parts{frames.read_cached(frames.directory(), FrameKind::directory)};
  const Directory directory = decode_directory({parts, path});
  parts += kPartBreak;
  parts += frames.read_cached(directory.kernels.at(0), FrameKind::kernel);
  parts += kPartBreak;
  ByteReader index{frames.read_cached(directory.launches.at(0).indexes.at(0), FrameKind::index),
                   path};
  return parts += ByteReader{frames.read_cached(index.fixed(8), FrameKind::blocks), path}.bytes();
}

void replay_recording(const std::string& input) {
  const std::string path = scratch().write("r.wtrace", input);
  if (!input.starts_with("WTRACE")) frame_parts(input, path);
  if (input.size() % 8 == 1) print_recording(path, [](std::string_view) {});
  const int warp_size = recorded_warp_size(path);
  for (const RecordedLaunch& each : open_recording(path, warp_size)) drain(each.launch, warp_size);
  if (input.size() % 2 == 0) time_briefly(path);
}

// Each kernel of the tests' traces, in one small block, among all that a host can do.
Seeds recordings() {
  Seeds seeds;
  const std::string path = scratch().path("seed.wtrace");
  for (const std::string& text : files_in({"tests/simulator"}, ".trace")) {
    for (Launch& launch : parse_trace(text, "t.trace", {}, 32)) {
      launch.grid = {1};
      launch.block = {32};
      Simulator simulator{Config::parse(kSmallMachine), {.recording = path}};
      const Address managed = simulator.allocate("m", kKiB, {}, Residence::managed);
      const Ticket copy = simulator.enqueue(Transfer{.to = managed, .bytes = 64}, 1);
      simulator.wait(simulator.enqueue(std::move(launch), 2, {&copy, 1}));
      simulator.pause(from_ns(10));
      simulator.host_touched(managed, 4);
      simulator.mark(1);
      simulator.release(managed);
      simulator.finish();
      seeds.push_back(parts_of(path));
    }
  }
  return seeds + Seeds{read_bytes(path)};
}

const AddTarget kRecording{"recording", {replay_recording, recordings}};

}  // namespace
}  // namespace warpsim::fuzz
