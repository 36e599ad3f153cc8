// The device as a whole. There is one.
#include <algorithm>
#include <climits>

#include "driver/call.h"

namespace warpsim::driver {
namespace {

// The values of cudaLimit, and after them the other things that a program can set and read back.
enum Setting : int {
  kStackBytes,
  kPrintfBytes,
  kHeapBytes,
  kLastLimit = 6,
  kDeviceFlags,
  kCacheConfig,
  kSharedMemoryConfig,
};

u64& limit_of(Context& context, int limit) {
  require(limit >= 0 && limit <= kLastLimit, Error::unsupported_limit);
  if (limit == kStackBytes) return context.simulator.runtime().stack_bytes;
  if (limit == kHeapBytes) return context.simulator.runtime().heap_bytes;
  return context.settings.try_emplace(limit, limit == kPrintfBytes ? kMiB : 0).first->second;
}

template <Setting kSetting>
void keep_setting(Context& context, u32 value) {
  context.settings[kSetting] = value;
}

template <Setting kSetting>
void tell_setting(Context& context, Pointer<u32> value) {
  value.set(static_cast<u32>(context.settings[kSetting]));
}

const Calls kDeviceCalls{
    {"cudaGetDeviceCount", [](Context&, Pointer<int> count) { count.set(1); }},
    {"cudaGetDevice cudaChooseDevice", [](Context&, Pointer<int> device) { device.set(0); }},
    {"cudaSetDevice cudaInitDevice", [](Context&, int device) { require_device(device); }},
    {"cudaGetDeviceProperties",
     [](Context& context, u64 result, int device) {
       require(result != 0);
       require_device(device);
       context.client.write(result, context.properties.structure(context.release));
     }},
    {"cudaDeviceGetAttribute",
     [](Context& context, Pointer<int> value, int attribute, int device) {
       require_device(device);
       require(DeviceProperties::is_attribute(attribute));
       value.set(static_cast<int>(std::min<std::int64_t>(context.properties[attribute], INT_MAX)));
     }},
    {"cudaDeviceGetPCIBusId",
     [](Context& context, u64 text, int room, int device) {
       static constexpr char kBusId[] = "0000:01:00.0";
       require_device(device);
       require(text != 0 && room >= static_cast<int>(sizeof kBusId));
       context.client.write(text, std::as_bytes(std::span{kBusId}));
     }},
    {"cudaRuntimeGetVersion cudaDriverGetVersion",
     [](Context& context, Pointer<int> version) {
       version.set(context.release == 12 ? 12090 : 13000);
     }},
    {"cudaMemGetInfo",
     [](Context& context, Pointer<u64> free, Pointer<u64> total) {
       if (free) free.set(context.simulator.free_bytes());
       if (total) total.set(context.properties[kTotalGlobalMemory]);
     }},
    {"cudaDeviceCanAccessPeer",
     [](Context&, Pointer<int> can, int device, int peer) {
       require_device(device | peer);
       can.set(0);
     }},
    {"cudaDeviceEnablePeerAccess cudaDeviceDisablePeerAccess",
     [](Context&) { require(false, Error::invalid_device); }},

    {"cudaDeviceSynchronize cudaThreadSynchronize",
     [](Context& context) { context.streams.wait_for_all(); }},
    {"cudaDeviceReset cudaThreadExit", [](Context& context) { context.reset(); }},

    {"cudaDeviceSetLimit cudaThreadSetLimit",
     [](Context& context, int limit, u64 value) {
       require(value <= static_cast<u64>(context.properties[kTotalGlobalMemory]),
               Error::memory_allocation);
       context.streams.wait_for_all();
       limit_of(context, limit) = value;
     }},
    {"cudaDeviceGetLimit cudaThreadGetLimit",
     [](Context& context, Pointer<u64> value, int limit) { value.set(limit_of(context, limit)); }},

    // Hints, which a GPU is free to ignore too.
    {"cudaSetDeviceFlags", keep_setting<kDeviceFlags>},
    {"cudaGetDeviceFlags", tell_setting<kDeviceFlags>},
    {"cudaDeviceSetCacheConfig cudaThreadSetCacheConfig", keep_setting<kCacheConfig>},
    {"cudaDeviceGetCacheConfig cudaThreadGetCacheConfig", tell_setting<kCacheConfig>},
    {"cudaDeviceSetSharedMemConfig", keep_setting<kSharedMemoryConfig>},
    {"cudaDeviceGetSharedMemConfig", tell_setting<kSharedMemoryConfig>},
    {"cudaProfilerStart cudaProfilerStop cudaCtxResetPersistingL2Cache", [](Context&) {}},
};

}  // namespace
}  // namespace warpsim::driver
