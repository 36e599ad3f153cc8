#include "trace/wtrace/directory.h"

#include <set>

#include "trace/warp_block.h"
#include "trace/wtrace/fields.h"
#include "trace/wtrace/step_format.h"

namespace warpsim {
namespace {

// These numbers are in users' files: add to them, and never change one.
enum class DirectoryTag : std::uint64_t { warp_size = 1, kernels = 2, launch = 3, step = 4 };
enum class LaunchTag : std::uint64_t {
  kernel = 1,
  grid = 2,
  block = 3,
  shared_bytes = 4,
  stream = 5,
  indexes = 6,
};

Dim3 decode_dimensions(ByteReader& in, std::uint64_t most) {
  const auto next = [&in] { return in.number_up_to(UINT32_MAX, "a launch is too large"); };
  const Dim3 size{next(), next(), next()};
  in.check(size.x > 0 && size.y > 0 && size.z > 0, "a launch is empty");
  in.check(std::uint64_t{size.x} * size.y <= most / size.z, "a launch is too large");
  return size;
}

std::vector<FrameOffset> decode_offsets(ByteReader& in) {
  std::vector<FrameOffset> offsets;
  for (std::set<FrameOffset> seen; !in.empty();) {
    in.check(seen.insert(offsets.emplace_back(in.number())).second, "a frame is named twice");
  }
  return offsets;
}

LaunchEntry decode_launch(ByteReader fields) {
  LaunchEntry to;
  read_fields<LaunchTag>(fields, [&](LaunchTag tag, ByteReader& in) {
    using Tag = LaunchTag;
    // clang-format off
    switch (tag) {
      case Tag::kernel:       to.kernel = in.number(); break;
      case Tag::grid:         to.grid = decode_dimensions(in, INT64_MAX); break;
      case Tag::block:        to.block = decode_dimensions(in, kMaxBlockThreads); break;
      case Tag::shared_bytes: to.dynamic_shared_bytes = in.number_up_to(UINT32_MAX, "a bad size"); break;
      case Tag::stream:       to.stream = static_cast<int>(in.number_up_to(UINT32_MAX, "a bad stream")); break;
      case Tag::indexes:      to.indexes = decode_offsets(in); break;
      default:                return false;
    }
    // clang-format on
    return true;
  });
  fields.check(to.indexes.size() == divide_up(to.grid.count(), kBlocksPerIndex),
               "a launch's index does not match its grid");
  return to;
}

}  // namespace

std::string encode_directory(const Directory& directory) {
  FieldWriter out;
  out.numbers(DirectoryTag::warp_size, directory.warp_size);
  out.list(DirectoryTag::kernels, directory.kernels);
  for (const LaunchEntry& launch : directory.launches) {
    FieldWriter entry;
    entry.numbers(LaunchTag::kernel, launch.kernel);
    entry.numbers(LaunchTag::grid, launch.grid.x, launch.grid.y, launch.grid.z);
    entry.numbers(LaunchTag::block, launch.block.x, launch.block.y, launch.block.z);
    entry.numbers(LaunchTag::shared_bytes, launch.dynamic_shared_bytes);
    entry.numbers(LaunchTag::stream, static_cast<std::uint32_t>(launch.stream));
    entry.list(LaunchTag::indexes, launch.indexes);
    out.bytes(DirectoryTag::launch, entry.fields());
  }
  for (const HostStep& step : directory.steps) out.bytes(DirectoryTag::step, encode_step(step));
  return out.fields();
}

Directory decode_directory(ByteReader in) {
  Directory directory;
  read_fields<DirectoryTag>(in, [&](DirectoryTag tag, ByteReader& field) {
    if (tag == DirectoryTag::warp_size) {
      directory.warp_size = field.number_up_to(kMaxWarpSize, "the warp size is too large");
    } else if (tag == DirectoryTag::kernels) {
      directory.kernels = decode_offsets(field);
    } else if (tag == DirectoryTag::launch) {
      directory.launches.push_back(decode_launch({field.rest(), in.path()}));
    } else if (tag == DirectoryTag::step) {
      directory.steps.push_back(decode_step({field.rest(), in.path()}));
    } else {
      return false;
    }
    return true;
  });
  in.check(directory.warp_size > 0, "it has no warp size");
  for (const LaunchEntry& launch : directory.launches) {
    in.check(launch.kernel < directory.kernels.size(), "a launch's kernel is missing");
  }
  check_steps(directory.steps, directory.launches.size(), in);
  return directory;
}

}  // namespace warpsim
