// Allocating and freeing memory, and asking about it.
#include <algorithm>

#include "driver/call.h"
#include "driver/copy.h"

namespace warpsim::driver {
namespace {

using BufferKind = Buffer::Kind;

constexpr u64 kPitchAlignment = 512;
constexpr int kCpuDevice = -1;
constexpr int kLocationIsDevice = 1;  // in a cudaMemLocation, whose high half is the device
constexpr u64 kDefaultPool = 1;

void allocate_buffer(Context& context, const char* call, BufferKind kind, Pointer<u64> result,
                     u64 bytes, u32 flags = 0) {
  result.set(0);
  if (bytes == 0) return;
  Buffer& buffer = context.buffers.allocate_for(call, kind, bytes);
  buffer.flags = flags;
  result.set(buffer.pointer);
}

PitchedPointer allocate_pitched(Context& context, const char* call, const Extent& size) {
  require((1.0 * size.x + kPitchAlignment) * size.y * size.z < 0x1p62, Error::memory_allocation);
  const u64 pitch = round_up(size.x, kPitchAlignment);
  const u64 bytes = pitch * size.y * size.z;
  return {bytes > 0 ? context.buffers.allocate_for(call, BufferKind::device, bytes).pointer : 0,
          pitch, size.x, size.y};
}

void require_freeable(Context& context, u64 pointer, bool pinned) {
  const Buffer* buffer = context.buffers.holding(pointer);
  require(buffer != nullptr && buffer->pointer == pointer && !buffer->is_variable &&
          buffer->kind != BufferKind::registered && (buffer->kind == BufferKind::pinned) == pinned);
  require(std::ranges::none_of(context.freed_in_order,
                               [&](const auto& freed) { return freed.second == pointer; }));
}

void free_buffer(Context& context, u64 pointer, bool pinned) {
  if (pointer == 0) return;
  require_freeable(context, pointer, pinned);
  context.streams.wait_for_all();
  context.modules.place_variables();  // not later, where a stale pointer would reach them
  context.buffers.release(pointer);
}

void refuse_capture(Context& context, const Stream& stream) {
  if (stream.capture.graph != nullptr) throw lacking(context.program, "allocation inside a graph");
}

void allocate_in_order(Context& context, Pointer<u64> result, u64 bytes, Stream& stream) {
  refuse_capture(context, stream);
  allocate_buffer(context, "cudaMallocAsync", BufferKind::device, result, bytes);
}

void require_managed(Context& context, u64 pointer, u64 bytes) {
  const Buffer* buffer = context.buffers.holding(pointer);
  require(buffer != nullptr && buffer->kind == BufferKind::managed &&
          bytes <= buffer->pointer + buffer->bytes - pointer);
}

void prefetch_pages(Context& context, u64 pointer, u64 bytes, int device, Stream& stream) {
  if (device != kCpuDevice) require_device(device);
  require_managed(context, pointer, bytes);
  Transfer transfer;
  transfer.kind =
      device == 0 ? Transfer::Kind::prefetch_to_device : Transfer::Kind::prefetch_to_host;
  transfer.to = transfer.from = pointer;
  transfer.bytes = bytes;
  context.streams.submit(stream, work_of_transfer(context, std::move(transfer)));
}

// 0 for pageable memory.
u64 device_pointer_of(Context& context, u64 pointer) {
  Buffer* buffer = context.buffers.holding(pointer);
  if (buffer == nullptr) return 0;
  if (buffer->address == 0) {
    if (buffer->pointer % SharedPages::page_bytes() != 0) {
      throw lacking(context.program,
                    "a device pointer to registered memory that starts inside a page");
    }
    context.streams.wait_for_all();
    context.buffers.map_registered(*buffer);
  }
  return buffer->address + (pointer - buffer->pointer);
}

struct PointerAttributes {
  enum Type : int { kUnregistered, kHost, kDevice, kManaged };

  Type type;
  int device;
  u64 on_device;
  u64 on_host;
};

PointerAttributes attributes_of_pointer(Context& context, u64 pointer) {
  const Buffer* buffer = context.buffers.holding(pointer);
  if (buffer == nullptr) return {PointerAttributes::kUnregistered, -2, 0, pointer};
  if (buffer->kind == BufferKind::device) return {PointerAttributes::kDevice, 0, pointer, 0};
  const u64 on_device = buffer->address != 0 ? buffer->address + (pointer - buffer->pointer) : 0;
  return {
      buffer->kind == BufferKind::managed ? PointerAttributes::kManaged : PointerAttributes::kHost,
      0, on_device, pointer};
}

const Calls kAllocationCalls{
    {"cudaMalloc",
     [](Context& context, Pointer<u64> result, u64 bytes) {
       allocate_buffer(context, "cudaMalloc", BufferKind::device, result, bytes);
     }},
    {"cudaMallocPitch",
     [](Context& context, Pointer<u64> result, Pointer<u64> pitch, u64 width, u64 height) {
       require(result && pitch);
       const PitchedPointer made = allocate_pitched(context, "cudaMallocPitch", {width, height, 1});
       result.set(made.address);
       pitch.set(made.pitch);
     }},
    {"cudaMalloc3D",
     [](Context& context, Pointer<PitchedPointer> result, Pointer<Extent> size) {
       result.set(allocate_pitched(context, "cudaMalloc3D", size.get()));
     }},
    {"cudaFree", [](Context& context, u64 pointer) { free_buffer(context, pointer, false); }},

    {"cudaMallocAsync", allocate_in_order},
    {"cudaFreeAsync",
     [](Context& context, u64 pointer, Stream& stream) {
       if (pointer == 0) return;
       refuse_capture(context, stream);
       require_freeable(context, pointer, false);
       context.freed_in_order.emplace_back(context.streams.submit(stream, context.streams.marker()),
                                           pointer);
     }},
    // The one pool keeps nothing back, as allocating takes no time. So its thresholds do not
    // matter.
    {"cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool",
     [](Context&, Pointer<u64> pool, int device) {
       require_device(device);
       pool.set(kDefaultPool);
     }},
    {"cudaMemPoolSetAttribute cudaMemPoolTrimTo",
     [](Context&, u64 pool) { require(pool == kDefaultPool); }},
    {"cudaMallocFromPoolAsync",
     [](Context& context, Pointer<u64> result, u64 bytes, u64 pool, Stream& stream) {
       require(pool == kDefaultPool);
       allocate_in_order(context, result, bytes, stream);
     }},

    {"cudaMallocHost",
     [](Context& context, Pointer<u64> result, u64 bytes) {
       allocate_buffer(context, "cudaMallocHost", BufferKind::pinned, result, bytes);
     }},
    {"cudaHostAlloc",
     [](Context& context, Pointer<u64> result, u64 bytes, u32 flags) {
       allocate_buffer(context, "cudaHostAlloc", BufferKind::pinned, result, bytes, flags);
     }},
    {"cudaFreeHost", [](Context& context, u64 pointer) { free_buffer(context, pointer, true); }},
    {"cudaHostRegister",
     [](Context& context, u64 pointer, u64 bytes, u32 flags) {
       require(pointer != 0 && bytes != 0);
       context.buffers.add_registered(pointer, bytes, flags);
     }},
    {"cudaHostUnregister",
     [](Context& context, u64 pointer) {
       const Buffer* buffer = context.buffers.holding(pointer);
       require(buffer != nullptr && buffer->kind == BufferKind::registered &&
                   buffer->pointer == pointer,
               Error::host_memory_not_registered);
       context.streams.wait_for_all();
       context.buffers.release(pointer);
     }},
    {"cudaHostGetDevicePointer",
     [](Context& context, Pointer<u64> result, u64 pointer, u32 flags) {
       require(flags == 0 &&
               attributes_of_pointer(context, pointer).type == PointerAttributes::kHost);
       result.set(device_pointer_of(context, pointer));
     }},
    {"cudaHostGetFlags",
     [](Context& context, Pointer<u32> flags, u64 pointer) {
       require(attributes_of_pointer(context, pointer).type == PointerAttributes::kHost);
       flags.set(context.buffers.holding(pointer)->flags);
     }},

    {"cudaMallocManaged",
     [](Context& context, Pointer<u64> result, u64 bytes, u32 flags) {
       require(flags == 1 || flags == 2);  // cudaMemAttachGlobal or cudaMemAttachHost
       allocate_buffer(context, "cudaMallocManaged", BufferKind::managed, result, bytes);
     }},
    {"cudaMemPrefetchAsync@12", prefetch_pages},
    {"cudaMemPrefetchAsync",
     [](Context& context, u64 pointer, u64 bytes, u64 location, u32 /*flags*/, Stream& stream) {
       const bool to_device = static_cast<int>(location) == kLocationIsDevice;
       prefetch_pages(context, pointer, bytes,
                      to_device ? static_cast<int>(location >> 32) : kCpuDevice, stream);
     }},
    {"cudaMemAdvise",
     [](Context& context, u64 pointer, u64 bytes) {
       require_managed(context, pointer, bytes);
       context.warn("cudaMemAdvise changes nothing: managed pages move to whoever touches them");
     }},
    // Attaching matters only where the host may not touch managed memory while a kernel runs.
    {"cudaStreamAttachMemAsync", [](Context& context, Stream& /*stream*/, u64 pointer,
                                    u64 bytes) { require_managed(context, pointer, bytes); }},

    {"cudaPointerGetAttributes",
     [](Context& context, Pointer<PointerAttributes> result, u64 pointer) {
       result.set(attributes_of_pointer(context, pointer));
     }},
    {"cudaGetSymbolAddress",
     [](Context& context, Pointer<u64> result, u64 symbol) {
       result.set(context.modules.variable(symbol).pointer);
     }},
    {"cudaGetSymbolSize", [](Context& context, Pointer<u64> result,
                             u64 symbol) { result.set(context.modules.variable(symbol).bytes); }},
};

}  // namespace
}  // namespace warpsim::driver
