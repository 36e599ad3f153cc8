// The many forms of cudaMemcpy and cudaMemset.
#include "driver/call.h"
#include "driver/copy.h"

namespace warpsim::driver {
namespace {

// Makes a call and its "Async" twin, which takes a stream last, from what builds their copy.
template <auto kBuild>
struct CopyCall;
template <typename... Arguments, Copy (*kBuild)(Context&, Arguments...)>
struct CopyCall<kBuild> {
  static void plain(Context& context, Arguments... arguments) {
    copy(context, kBuild(context, arguments...), nullptr);
  }
  static void async(Context& context, Arguments... arguments, Stream& stream) {
    copy(context, kBuild(context, arguments...), &stream);
  }
};

Copy copy_1d(Context& /*context*/, u64 to, u64 from, u64 bytes, CopyKind kind) {
  return Copy::of_row(to, from, bytes, kind);
}

Copy copy_2d(Context& /*context*/, u64 to, u64 to_pitch, u64 from, u64 from_pitch, u64 width,
             u64 height, CopyKind kind) {
  require(width <= to_pitch && width <= from_pitch, Error::invalid_pitch_value);
  return {{to, to_pitch, height}, {from, from_pitch, height}, {width, height, 1}, kind};
}

Copy copy_peer(Context& /*context*/, u64 to, int to_device, u64 from, int from_device, u64 bytes) {
  require_device(to_device);
  require_device(from_device);
  return Copy::of_row(to, from, bytes, CopyKind::within_device);
}

// `other_kind` is the direction that has a host at the other end.
u64 place_in_symbol(Context& context, u64 symbol, u64 bytes, u64 offset, CopyKind kind,
                    CopyKind other_kind) {
  const Buffer& variable = context.modules.variable(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  require(kind == other_kind || kind == CopyKind::within_device || kind == CopyKind::inferred,
          Error::invalid_memcpy_direction);
  return variable.pointer + offset;
}

Copy copy_to_symbol(Context& context, u64 symbol, u64 from, u64 bytes, u64 offset, CopyKind kind) {
  const u64 to = place_in_symbol(context, symbol, bytes, offset, kind, CopyKind::host_to_device);
  return Copy::of_row(to, from, bytes, kind);
}

Copy copy_from_symbol(Context& context, u64 to, u64 symbol, u64 bytes, u64 offset, CopyKind kind) {
  const u64 from = place_in_symbol(context, symbol, bytes, offset, kind, CopyKind::device_to_host);
  return Copy::of_row(to, from, bytes, kind);
}

u64 place_in_array(Context& context, u64 array, u64 x, u64 y) {
  return place_in(context.arrays[array], {x, y, 0}, {0, 1, 1}).pointer;
}

Copy copy_to_array(Context& context, u64 array, u64 x, u64 y, u64 from, u64 bytes, CopyKind kind) {
  return Copy::of_row(place_in_array(context, array, x, y), from, bytes, kind);
}

Copy copy_from_array(Context& context, u64 to, u64 array, u64 x, u64 y, u64 bytes, CopyKind kind) {
  return Copy::of_row(to, place_in_array(context, array, x, y), bytes, kind);
}

Copy copy_2d_to_array(Context& context, u64 array, u64 x, u64 y, u64 from, u64 pitch, u64 width,
                      u64 height, CopyKind kind) {
  const Extent size{width, height, 1};
  return {place_in(context.arrays[array], {x, y, 0}, size), {from, pitch, height}, size, kind};
}

Copy copy_2d_from_array(Context& context, u64 to, u64 pitch, u64 array, u64 x, u64 y, u64 width,
                        u64 height, CopyKind kind) {
  const Extent size{width, height, 1};
  return {{to, pitch, height}, place_in(context.arrays[array], {x, y, 0}, size), size, kind};
}

void fill_3d(Context& context, Pointer<PitchedPointer> to, int value, Pointer<Extent> extent,
             Stream* stream) {
  const Extent size = extent.get();
  fill(context, place_in(to.get(), {}, size), size, value, stream);
}

const Calls kCopyCalls{
    {"cudaMemcpy", CopyCall<copy_1d>::plain},
    {"cudaMemcpyAsync", CopyCall<copy_1d>::async},
    {"cudaMemcpy2D", CopyCall<copy_2d>::plain},
    {"cudaMemcpy2DAsync", CopyCall<copy_2d>::async},
    {"cudaMemcpy3D", CopyCall<read_copy_3d>::plain},
    {"cudaMemcpy3DAsync", CopyCall<read_copy_3d>::async},
    {"cudaMemcpyPeer", CopyCall<copy_peer>::plain},
    {"cudaMemcpyPeerAsync", CopyCall<copy_peer>::async},
    {"cudaMemcpyToSymbol", CopyCall<copy_to_symbol>::plain},
    {"cudaMemcpyToSymbolAsync", CopyCall<copy_to_symbol>::async},
    {"cudaMemcpyFromSymbol", CopyCall<copy_from_symbol>::plain},
    {"cudaMemcpyFromSymbolAsync", CopyCall<copy_from_symbol>::async},
    {"cudaMemcpyToArray", CopyCall<copy_to_array>::plain},
    {"cudaMemcpyToArrayAsync", CopyCall<copy_to_array>::async},
    {"cudaMemcpyFromArray", CopyCall<copy_from_array>::plain},
    {"cudaMemcpyFromArrayAsync", CopyCall<copy_from_array>::async},
    {"cudaMemcpy2DToArray", CopyCall<copy_2d_to_array>::plain},
    {"cudaMemcpy2DToArrayAsync", CopyCall<copy_2d_to_array>::async},
    {"cudaMemcpy2DFromArray", CopyCall<copy_2d_from_array>::plain},
    {"cudaMemcpy2DFromArrayAsync", CopyCall<copy_2d_from_array>::async},

    {"cudaMemset",
     [](Context& context, u64 to, int value, u64 bytes) {
       fill(context, {to, bytes, 1}, {bytes, 1, 1}, value, nullptr);
     }},
    {"cudaMemsetAsync",
     [](Context& context, u64 to, int value, u64 bytes, Stream& stream) {
       fill(context, {to, bytes, 1}, {bytes, 1, 1}, value, &stream);
     }},
    {"cudaMemset2D",
     [](Context& context, u64 to, u64 pitch, int value, u64 width, u64 height) {
       fill(context, {to, pitch, height}, {width, height, 1}, value, nullptr);
     }},
    {"cudaMemset2DAsync",
     [](Context& context, u64 to, u64 pitch, int value, u64 width, u64 height, Stream& stream) {
       fill(context, {to, pitch, height}, {width, height, 1}, value, &stream);
     }},
    {"cudaMemset3D", [](Context& context, Pointer<PitchedPointer> to, int value,
                        Pointer<Extent> extent) { fill_3d(context, to, value, extent, nullptr); }},
    {"cudaMemset3DAsync",
     [](Context& context, Pointer<PitchedPointer> to, int value, Pointer<Extent> extent,
        Stream& stream) { fill_3d(context, to, value, extent, &stream); }},
};

}  // namespace
}  // namespace warpsim::driver
