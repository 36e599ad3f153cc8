// Uses the CUDA runtime, one topic for each argument. What each expects is from CUDA's manual.
#include <cooperative_groups.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#define CHECK(condition)                                      \
  do {                                                        \
    if (!(condition)) {                                       \
      printf("line %d: %s is false\n", __LINE__, #condition); \
      exit(9);                                                \
    }                                                         \
  } while (0)
#define GIVES(error, call) CHECK((call) == (error))
#define OK(call) GIVES(cudaSuccess, call)

constexpr auto kToDevice = cudaMemcpyHostToDevice;
constexpr auto kToHost = cudaMemcpyDeviceToHost;
constexpr size_t kMiB = 1 << 20;

__constant__ int factors[4] = {1, 2, 3, 4};
__device__ int total = 5;
__managed__ int shared_count = 40;

struct Pair {
  char tag;
  double value;
};

__global__ void nothing() {}
__global__ void add(int* data, int amount) { data[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
__global__ void take(char small, Pair pair, short medium, double* out) {
  *out = small + pair.tag + pair.value + medium;
}
__global__ void use_symbols() {
  total += factors[1] * factors[3];
  shared_count += 2;
}
__global__ void add_vectors(const int* a, const int* b, int* sum) {
  sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}
__global__ void read_twice(const int* data, int again, int* out) {
  const int first = data[threadIdx.x];
  out[threadIdx.x] = data[threadIdx.x + first * again] + 1;
}
__global__ void turn(float angle, float* out) { out[0] = sinf(angle), out[1] = cosf(angle); }
__global__ void follow(int** link) { **link = 7; }
__global__ void pause_for(unsigned nanoseconds) { __nanosleep(nanoseconds); }
__global__ void say(int number) { printf("kernel %d\n", number); }
__global__ void insist(int number) { assert(number == 0); }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void with_shared(int* out) {
  __shared__ int fixed[256];
  extern __shared__ int more[];
  fixed[threadIdx.x] = more[threadIdx.x] = 1;
  __syncthreads();
  if (out != nullptr) *out = fixed[1] + more[2];
}
__global__ void fetch(cudaTextureObject_t indexed, cudaTextureObject_t filtered, float* out) {
  out[0] = tex1Dfetch<float>(indexed, 2);
  out[1] = tex1D<float>(filtered, 1.0f);
}
__global__ void fetch_2d(cudaTextureObject_t texture, float* out) { *out = tex2D<float>(texture, 0, 0); }
__global__ void sum_across_grid(int* parts) {
  parts[1 + blockIdx.x] = blockIdx.x;
  cooperative_groups::this_grid().sync();
  for (unsigned k = 0; blockIdx.x + threadIdx.x == 0 && k < gridDim.x; ++k) parts[0] += parts[1 + k];
}

template <typename T>
T* on_device(size_t count) {
  T* pointer;
  OK(cudaMalloc(&pointer, count * sizeof(T)));
  OK(cudaMemset(pointer, 0, count * sizeof(T)));
  return pointer;
}

template <typename T>
T first_of(const T* data) {
  T value;
  OK(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDefault));
  return value;
}

void copies() {
  int host[6] = {1, 2, 3, 4, 5, 6};
  int* a = on_device<int>(6);
  int* b = on_device<int>(6);
  OK(cudaMemcpy(a, host, sizeof host, kToDevice));
  add<<<2, 3>>>(a, 10);
  OK(cudaMemcpy(b, a + 1, 20, cudaMemcpyDeviceToDevice));
  OK(cudaMemset(b, 1, 4));
  OK(cudaMemcpy(host, b, sizeof host, kToHost));
  CHECK(host[0] == 0x01010101 && host[1] == 13 && host[4] == 16 && host[5] == 0);

  char *rows, text[] = "abcdef";
  size_t pitch;
  OK(cudaMallocPitch(&rows, &pitch, 3, 2));
  OK(cudaMemcpy2D(rows, pitch, text, 3, 3, 2, kToDevice));
  OK(cudaMemset2D(rows + 1, pitch, '-', 1, 2));
  CHECK(first_of(rows + pitch) == 'd');
  OK(cudaMemcpy2D(text, 3, rows, pitch, 2, 2, kToHost));
  CHECK(strcmp(text, "a-cd-f") == 0);

  cudaMemcpy3DParms box{};
  OK(cudaMalloc3D(&box.srcPtr, {4, 2, 2}));
  OK(cudaMemset3D(box.srcPtr, 'x', {4, 2, 2}));
  box.dstPtr = {text, 1, 1, 3};
  box.extent = {1, 2, 2};
  box.kind = kToHost;
  OK(cudaMemcpy3D(&box));
  CHECK(strcmp(text, "xxcxxf") == 0);

  double* out = on_device<double>(1);
  take<<<1, 1>>>(1, {20, 0.5}, 300, out);
  CHECK(first_of(out) == 321.5);
}

void symbols() {
  int value = 10;
  OK(cudaMemcpyToSymbol(factors, &value, 4, 12));
  use_symbols<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, total, 4));
  CHECK(value == 5 + 2 * 10 && shared_count == 42);
  int* address;
  size_t bytes;
  OK(cudaGetSymbolAddress((void**)&address, total));
  OK(cudaGetSymbolSize(&bytes, factors));
  CHECK(first_of(address) == 25 && bytes == 16);
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&value, total, 4));
  CHECK(value == 5 && shared_count == 40);
}

void host_memory() {
  int **link, *pinned, *mapped;
  OK(cudaMallocManaged(&link, sizeof *link));
  OK(cudaMallocHost(&pinned, 4));
  *link = pinned;
  follow<<<1, 1>>>(link);
  OK(cudaDeviceSynchronize());
  CHECK(*pinned == 7);

  int* own = (int*)aligned_alloc(getpagesize(), getpagesize());
  *own = 1;
  OK(cudaHostRegister(own, 4, cudaHostRegisterMapped));
  GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(own, 4, 0));
  OK(cudaHostGetDevicePointer(&mapped, own, 0));
  add<<<1, 1>>>(mapped, 2);
  OK(cudaHostUnregister(own));
  CHECK(*own == 3);

  const auto type_of = [](void* pointer) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
  };
  CHECK(type_of(link) == cudaMemoryTypeManaged && type_of(pinned) == cudaMemoryTypeHost);
  CHECK(type_of(own) == cudaMemoryTypeUnregistered && type_of(on_device<int>(1)) == cudaMemoryTypeDevice);
  GIVES(cudaErrorInvalidValue, cudaFree(pinned));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(link));
}

void errors() {
  int host[2], *data = on_device<int>(1), *huge;
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&huge, size_t{1} << 50));
  GIVES(cudaErrorMemoryAllocation, cudaPeekAtLastError());
  GIVES(cudaErrorMemoryAllocation, cudaGetLastError());
  OK(cudaGetLastError());
  std::thread{[] { cudaSetDevice(1); }}.join();
  OK(cudaGetLastError());  // each thread has its own
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(1));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(data, host, 8, kToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(host, data, 4, kToDevice));
  GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(data, host, 4, (cudaMemcpyKind)9));
  GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(data, 1, host, 2, 2, 2, kToDevice));
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(host, host, 4));
  GIVES(cudaErrorInvalidResourceHandle, cudaEventSynchronize((cudaEvent_t)host));
  GIVES(cudaErrorInvalidDeviceFunction, cudaLaunchKernel((void*)errors, 1, 1, nullptr));
  OK(cudaFree(data));
  GIVES(cudaErrorInvalidValue, cudaFree(data));
  nothing<<<1, 2048>>>();
  GIVES(cudaErrorInvalidConfiguration, cudaGetLastError());
  nothing<<<0, 1>>>();
  GIVES(cudaErrorInvalidConfiguration, cudaGetLastError());
  bounded<<<1, 96>>>();
  GIVES(cudaErrorInvalidValue, cudaGetLastError());
  with_shared<<<1, 32, 60 << 10>>>(nullptr);
  GIVES(cudaErrorInvalidValue, cudaGetLastError());
  OK(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10));
  with_shared<<<1, 32, 60 << 10>>>(nullptr);
  OK(cudaDeviceSynchronize());
  CHECK(strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady") == 0);
}

// On an RTX 4090 with 3 SMs.
void properties() {
  cudaDeviceProp all;
  OK(cudaGetDeviceProperties(&all, 0));
  CHECK(strcmp(all.name, "rtx4090") == 0 && all.major == 8 && all.minor == 9);
  CHECK(all.totalGlobalMem == size_t{24} << 30 && all.l2CacheSize == 72 << 20);
  CHECK(all.multiProcessorCount == 3 && all.maxThreadsPerMultiProcessor == 1536);
  CHECK(all.warpSize == 32 && all.maxThreadsDim[2] == 64 && all.maxGridSize[1] == 65535);
  CHECK(all.sharedMemPerBlock == 48 << 10 && all.sharedMemPerBlockOptin == 99 << 10);
  CHECK(all.regsPerMultiprocessor == 65536 && all.maxBlocksPerMultiProcessor == 24);
  CHECK(all.clockRate == 2520000 && all.memoryBusWidth == 384 && all.memoryClockRate / 1000 == 10500);
  CHECK(all.cooperativeLaunch && all.managedMemory && all.memoryPoolsSupported && !all.clusterLaunch);

  cudaFuncAttributes kernel;
  OK(cudaFuncGetAttributes(&kernel, bounded));
  CHECK(kernel.maxThreadsPerBlock == 64 && kernel.ptxVersion == 89);
  int blocks;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 256, 0));
  CHECK(blocks == 1536 / 256);
  // 100 KiB, over 1 reserved, 1 static and 23 dynamic.
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, with_shared, 32, 23 << 10));
  CHECK(blocks == 4);
}

// Gives the microseconds that `work` takes between two events.
template <typename Work>
float time_of(Work work) {
  cudaEvent_t start, end;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start));
  work();
  OK(cudaEventRecord(end));
  float milliseconds;
  while (cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady) {
  }
  return milliseconds * 1e3f;
}

void streams() {
  cudaStream_t a, b, apart;
  OK(cudaStreamCreate(&a));
  OK(cudaStreamCreate(&b));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  const auto nap = [](cudaStream_t stream) { pause_for<<<1, 1, 0, stream>>>(100000); };
  const auto naps = [](auto work) { return int(time_of(work) / 100); };
  CHECK(naps([&] { nap(a), nap(a); }) == 2);
  CHECK(naps([&] { nap(a), nap(b); }) == 1);
  CHECK(naps([&] { nap(a), nap(0), nap(b); }) == 3);
  CHECK(naps([&] { nap(a), nap(cudaStreamPerThread); }) == 1);
  cudaEvent_t event;
  OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CHECK(naps([&] { nap(a), cudaEventRecord(event, a), cudaStreamWaitEvent(b, event), nap(b); }) == 2);
  CHECK(naps([&] { nap(apart); }) == 0);
  GIVES(cudaErrorNotReady, cudaStreamQuery(apart));
  bool called = false;
  OK(cudaLaunchHostFunc(apart, [](void* flag) { *(bool*)flag = true; }, &called));
  OK(cudaStreamSynchronize(apart));
  CHECK(called && cudaStreamQuery(apart) == cudaSuccess);

  char *pinned, *data = on_device<char>(kMiB);
  OK(cudaMallocHost(&pinned, kMiB));
  const auto send = [&](cudaStream_t stream) { cudaMemcpyAsync(data, pinned, kMiB, kToDevice, stream); };
  printf("%.3f\n", time_of([&] { send(a); }));
  CHECK(time_of([&] { send(a), nap(b); }) + 90 < time_of([&] { send(a), nap(a); }));
}

void graphs() {
  cudaStream_t a, b;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  int* data = on_device<int>(2);
  OK(cudaStreamCreate(&a));
  OK(cudaStreamCreate(&b));
  OK(cudaEventCreate(&event));
  const auto join = [&](cudaStream_t from, cudaStream_t to) {
    OK(cudaEventRecord(event, from));
    OK(cudaStreamWaitEvent(to, event));
  };
  OK(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  add<<<1, 1, 0, a>>>(data, 1);
  join(a, b);
  pause_for<<<1, 1, 0, a>>>(100000);
  pause_for<<<1, 1, 0, b>>>(100000);
  join(b, a);
  OK(cudaMemcpyAsync(data + 1, data, 4, cudaMemcpyDeviceToDevice, a));
  int calls = 0;
  OK(cudaLaunchHostFunc(a, [](void* count) { ++*(int*)count; }, &calls));
  GIVES(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(a));
  OK(cudaStreamEndCapture(a, &graph));
  OK(cudaGraphInstantiate(&exec, graph));
  CHECK(first_of(data) == 0 && calls == 0);
  CHECK(int(time_of([&] { cudaGraphLaunch(exec, a), cudaGraphLaunch(exec, a); }) / 100) == 2);
  CHECK(first_of(data + 1) == 2 && calls == 2);
}

void cooperative() {
  int per_sm, sms, *parts = on_device<int>(1000);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, sum_across_grid, 256, 0));
  OK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  const int blocks = per_sm * sms;
  void* arguments[] = {&parts};
  GIVES(cudaErrorCooperativeLaunchTooLarge,
        cudaLaunchCooperativeKernel((void*)sum_across_grid, blocks + 1, 256, arguments));
  for (int k = 0; k < 2; ++k) OK(cudaLaunchCooperativeKernel((void*)sum_across_grid, blocks, 256, arguments));
  CHECK(first_of(parts) == blocks * (blocks - 1));
}

void textures() {
  const float values[4] = {10, 20, 40, 80};
  float* data = on_device<float>(4);
  OK(cudaMemcpy(data, values, 16, kToDevice));
  cudaResourceDesc line{cudaResourceTypeLinear}, array{cudaResourceTypeArray};
  line.res.linear = {data, cudaCreateChannelDesc<float>(), 16};
  OK(cudaMallocArray(&array.res.array.array, &line.res.linear.desc, 4));
  OK(cudaMemcpy2DToArray(array.res.array.array, 0, 0, values, 16, 16, 1, kToDevice));
  cudaTextureDesc sampling{};
  cudaTextureObject_t indexed, filtered;
  OK(cudaCreateTextureObject(&indexed, &line, &sampling, nullptr));
  sampling.filterMode = cudaFilterModeLinear;
  OK(cudaCreateTextureObject(&filtered, &array, &sampling, nullptr));
  float* out = on_device<float>(2);
  fetch<<<1, 1>>>(indexed, filtered, out);
  CHECK(first_of(out) == 40 && first_of(out + 1) == 15);  // half-way between two texels' centres
  OK(cudaDestroyTextureObject(indexed));
}

// The kernel touches 2 of the 4 pieces, and then the host touches 1 of those.
void managed() {
  int* data;
  OK(cudaMallocManaged(&data, 8 * kMiB));
  memset(data, 0, 8 * kMiB);
  for (int piece : {0, 2}) add<<<1, 1>>>(data + piece * kMiB / 2, 1);
  OK(cudaDeviceSynchronize());
  CHECK(data[0] == 1);
}

void managed_sum() {
  int* data;
  OK(cudaMallocManaged(&data, 300 * sizeof(int)));
  for (int i = 0; i < 200; ++i) data[i] = i;
  add_vectors<<<1, 100>>>(data, data + 100, data + 200);
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 100; ++i) CHECK(data[200 + i] == 2 * i + 100);
}

void prefer_shared() {
  int* out = on_device<int>(1024);
  OK(cudaFuncSetCacheConfig(read_twice, cudaFuncCachePreferShared));
  read_twice<<<1, 1024>>>(on_device<int>(1024), 1, out);
  std::vector<int> seen(1024);
  OK(cudaMemcpy(seen.data(), out, 4096, kToHost));
  CHECK(seen == std::vector<int>(1024, 1));
}

void large_angle() {
  float* out = on_device<float>(2);
  turn<<<1, 1>>>(1e9f, out);
  float seen[2];
  OK(cudaMemcpy(seen, out, sizeof seen, kToHost));
  printf("%.9g %.9g\n", seen[0], seen[1]);
}

int main(int count, char** words) {
  for (const std::string& topic : std::vector<std::string>{words + 1, words + count}) {
    if (topic == "copies") copies();
    if (topic == "symbols") symbols();
    if (topic == "host_memory") host_memory();
    if (topic == "errors") errors();
    if (topic == "properties") properties();
    if (topic == "streams") streams();
    if (topic == "graphs") graphs();
    if (topic == "cooperative") cooperative();
    if (topic == "textures") textures();
    if (topic == "managed") managed();
    if (topic == "managed_sum") managed_sum();
    if (topic == "prefer_shared") prefer_shared();
    if (topic == "large_angle") large_angle();
    if (topic == "say") say<<<1, 1>>>(1), printf("host 1\n"), cudaThreadSynchronize(), printf("host 2\n");
    if (topic == "assert") insist<<<1, 1>>>(1);
    if (topic == "overrun") add<<<1, 2>>>(on_device<int>(1), 1);
    if (int* stale; topic == "stale") cudaMalloc(&stale, 4), cudaFree(stale), add<<<1, 1>>>(stale, 1);
    if (topic == "fetch_2d") fetch_2d<<<1, 1>>>(0, nullptr);
    if (topic == "code") printf("%d %d\n", cudaDeviceSynchronize(), cudaDeviceSynchronize());
  }
}
