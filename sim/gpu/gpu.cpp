#include "gpu/gpu.h"

#include "gpu/folded_blocks.h"
#include "gpu/gpu_parts.h"
#include "gpu/limits.h"

namespace warpsim {

Gpu::Gpu(Config& config, std::uint64_t window_cycles)
    : parts_{std::make_unique<Parts>(config, window_cycles)} {
  parts_->observer =
      make_policy<Observer>(Scope{config, "watch"}, "observer", "none",
                            "What watches the run, without changing it", observer_context());
}

Gpu::~Gpu() = default;

Observer::Context Gpu::observer_context() const {
  const GpuModule& top = *parts_->top;
  return {top.sm_count, top.resources.sub_cores, top.resources.max_warps, top.resources.warp_size,
          top.clock.mhz()};
}

void Gpu::watch(const std::vector<Observer*>& observers) {
  Audience everyone;
  const Param<std::string> name{Scope{parts_->config, "watch"}, "observer", {}, Unit::none, {}};
  // Even an observer that does nothing would make the SMs take turns at each block, under threads.
  if (*name != "none") everyone.add(*parts_->observer);
  for (Observer* observer : observers) everyone.add(*observer);
  GpuModule& top = *parts_->top;
  top.launches.watch(everyone);
  top.memory.watch(everyone);
  for (Sm& sm : top.sms) sm.core().watch(everyone);
}

void Gpu::keep_time_series() { parts_->keeps_series = true; }

std::vector<Interval> Gpu::time_series() const {
  return parts_->series ? parts_->series->intervals() : std::vector<Interval>{};
}

std::vector<std::vector<DramBankUse>> Gpu::dram_bank_use() const {
  return parts_->top->memory.bank_use();
}

Ticket Gpu::enqueue(Launch launch, int stream, std::span<const Ticket> after, Steered steered) {
  GpuModule& top = *parts_->top;
  // Not in braces: if an initialiser throws, GCC 12 destroys an earlier nested aggregate twice,
  // where that is left out or written in bare braces, and has a member with a constant value.
  QueuedLaunch queued{};
  queued.stream = stream;
  queued.occupancy = occupancy_of(launch, top.resources);
  queued.needs = needs_of(launch, top.resources);
  check_size_of_launch(launch, queued.needs, top.sm_count * queued.occupancy.blocks_per_sm);
  fold_blocks(launch, queued.needs.warps, resources().warp_size);
  queued.running = {.launch = std::move(launch), .warps_per_block = queued.needs.warps};
  if (steered == Steered::yes) queued.steering = std::make_unique<Steering>();
  return enqueue(Command{.launch = &top.launches.enqueue(std::move(queued))}, stream, after);
}

Ticket Gpu::enqueue(Transfer transfer, std::optional<int> stream, std::span<const Ticket> after) {
  return enqueue(Command{.transfer = std::make_unique<Transfer>(std::move(transfer))}, stream,
                 after);
}

Ticket Gpu::mark(int stream, std::span<const Ticket> after) {
  return enqueue(Command{}, stream, after);
}

Ticket Gpu::enqueue(Command command, std::optional<int> stream, std::span<const Ticket> after) {
  GpuModule& top = *parts_->top;
  const Ticket ticket = top.streams.enqueue(std::move(command), stream, after, parts_->now);
  top.dispatcher.alarm().wake_at(top.clock.time_of(top.launches.next_start()));
  parts_->start_series();
  return ticket;
}

const Command& Gpu::command(Ticket ticket) const { return parts_->top->streams[ticket]; }

Gpu::Outcome Gpu::run(const Limits& limits, const Goal& goal) { return parts_->run(limits, goal); }

QueuedLaunch* Gpu::awaiting_steering() const { return parts_->top->launches.awaiting_steering(); }

void Gpu::resume(QueuedLaunch& launch) {
  GpuModule& top = *parts_->top;
  if (launch.steering) launch.steering->is_undecided = false;
  const bool has_started = launch.start != kNever;
  if (has_started) {
    top.dispatcher.core().look_again(now());
  } else {
    launch.ready = std::max(launch.ready, now());
  }
  top.dispatcher.alarm().wake_at(top.clock.time_of(has_started ? now() : launch.ready));
}

void Gpu::abandon() { parts_->settle_all(); }

bool Gpu::has_company(const QueuedLaunch& launch) const {
  return parts_->top->launches.has_company(launch);
}

std::uint64_t Gpu::most_blocks_in_a_step() const {
  GpuModule& top = *parts_->top;
  const auto cycles = static_cast<double>(top.clock.cycle_at(top.full_window) + 1);
  return static_cast<std::uint64_t>(cycles * top.dispatcher.core().rate()) + 1;
}

Counts Gpu::counters_so_far(const QueuedLaunch& launch) {
  if (launch.end == kNever) {
    for (Sm& sm : parts_->top->sms) sm.core().settle(now());
  }
  return parts_->top->launches.counters_so_far(launch);
}

void Gpu::set_blocks(QueuedLaunch& queued, Launch launch) const {
  fold_blocks(launch, queued.needs.warps, resources().warp_size);
  queued.running.launch.blocks = std::move(launch.blocks);
}

void Gpu::tap_requests(std::function<void(const Packet&)> tap) {
  parts_->top->memory.tap_requests(std::move(tap));
}

const CacheWarmer& Gpu::caches() const { return parts_->top->memory.warmer(); }

void Gpu::add_buffer(Address start, std::uint64_t bytes) {
  parts_->top->memory.add_buffer(start, bytes);
}

void Gpu::remove_buffer(Address start) {
  PageDriver& driver = parts_->top->memory.page_driver();
  driver.drop(driver.pages().remove_buffer(start), parts_->top->clock.time_of(now()));
}

void Gpu::set_free_bytes(std::uint64_t bytes) {
  parts_->top->memory.page_driver().pages().set_room(bytes);
}

void Gpu::place_pages(Address address, std::uint64_t bytes, bool on_device) {
  PageDriver& driver = parts_->top->memory.page_driver();
  const PageDriver::Span span = driver.pages().pages_of(address, bytes);
  const Time time = parts_->top->clock.time_of(now());
  on_device ? driver.place(span, time) : driver.drop(span, time);
}

void Gpu::place_all_pages() {
  PageDriver& driver = parts_->top->memory.page_driver();
  for (const PageDriver::Span span : driver.pages().buffers()) {
    driver.place(span, parts_->top->clock.time_of(now()));
  }
}

bool Gpu::host_would_fault(Address address, std::uint64_t bytes) const {
  const ManagedPages& pages = parts_->top->memory.page_driver().pages();
  const ManagedPages::Span span = pages.pages_of(address, bytes);
  return !parts_->top->memory.host().coherent && pages.next_mapped(span) < span.end;
}

const std::vector<FaultBatch>& Gpu::fault_batches() const {
  return parts_->top->memory.page_driver().batches();
}

Cycle Gpu::now() const { return parts_->now; }
Cycle Gpu::busy_cycles() const { return parts_->top->launches.busy_cycles(parts_->now); }
std::uint64_t Gpu::warp_instructions() const { return parts_->issued(); }
std::uint64_t Gpu::blocks_done() const { return parts_->top->dispatcher.core().blocks_done(); }
std::uint64_t Gpu::blocks_running() const {
  std::uint64_t blocks = 0;
  for (const QueuedLaunch* launch : parts_->top->launches.active()) {
    blocks += launch->blocks_sent - launch->blocks_done;
  }
  return blocks;
}
int Gpu::sm_count() const { return parts_->top->sm_count; }
const SmResources& Gpu::resources() const { return parts_->top->resources; }
const TensorDesign& Gpu::tensor() const { return parts_->top->tensor; }
std::uint64_t Gpu::memory_bytes() const { return parts_->top->memory.capacity_bytes(); }
std::uint64_t Gpu::l2_bytes() const { return parts_->top->memory.l2_bytes(); }
double Gpu::launch_latency_ns() const { return parts_->top->launches.launch_latency_ns(); }

Peaks Gpu::peaks() const {
  GpuModule& top = *parts_->top;
  const SmCore& sm = top.sms.front().core();
  const double sm_cycles = top.sm_count * top.clock.mhz() * 1e6;
  const double issues = sm_cycles * top.resources.sub_cores;
  const auto flops = [&](Pipe pipe) {
    return 2 * issues * top.resources.warp_size / static_cast<double>(sm.pipes()[pipe].interval);
  };
  std::vector<TensorPeak> tensor;
  for (const TensorMode& mode : tensor_modes()) {
    const auto operations = static_cast<double>(2 * top.tensor.multiply_adds(mode));
    tensor.push_back({mode.name(), sm_cycles * operations, is_integer(mode.type)});
  }
  return {.fp32_flops = flops(Pipe::fp32),
          .fp64_flops = flops(Pipe::fp64),
          .warp_instructions = issues,
          .shared_bytes = sm_cycles * sm.shared_bytes_per_cycle(),
          .l1_bytes = sm_cycles * kLineBytes,
          .l2_bytes = top.memory.peak_l2_bandwidth(),
          .dram_bytes = top.memory.peak_dram_bandwidth(),
          .fp16_flops = 2 * flops(Pipe::fp16),
          .tensor = std::move(tensor)};
}

}  // namespace warpsim
