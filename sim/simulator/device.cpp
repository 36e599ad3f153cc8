#include "simulator/device.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "exec/functional.h"
#include "simulator/profiles.h"
#include "simulator/rehearsal.h"
#include "simulator/validation.h"

namespace warpsim {
namespace {

Config with_host_threads(Config config, int threads) {
  config.set_host_threads(threads);
  return config;
}

}  // namespace

Simulator::Device::Device(Config config, RunOptions options)
    : config_{with_host_threads(std::move(config), options.host_threads)},
      options_{std::move(options)},
      gpu_{config_, options_.window_cycles} {
  const Costs costs = declare_costs(Scope{config_});
  config_.refuse_unknown_keys();
  if (options_.sample_size < RunOptions::kLeastSampleSize) {
    throw InputError{{},
                     fmt::format("a sample's size is {}, and the least is {}", options_.sample_size,
                                 RunOptions::kLeastSampleSize)};
  }
  memory_.emplace(gpu_.memory_bytes());
  machine_ = {.name = config_.name(),
              .description = config_.description(),
              .keys = {config_.keys().begin(), config_.keys().end()},
              .counters = config_.counters(),
              .sm_count = gpu_.sm_count(),
              .warp_size = gpu_.resources().warp_size,
              .max_warps = gpu_.resources().max_warps,
              .clock_mhz = Scope{config_}.core_clock().mhz(),
              .peaks = gpu_.peaks(),
              .costs = costs,
              .compute_capability = static_cast<int>(std::lround(compute_capability_ * 10))};
  machine_.plugins = loaded_plugins();
  machine_.validation = validation_of(config_);
  gpu_.watch(options_.observers);
  if (options_.time_series) gpu_.keep_time_series();
  if (options_.functional && options_.count_needs) needs_.emplace(config_, machine_, gpu_.tensor());
  if (options_.sample) {
    const auto go_on = [this](std::uint64_t instructions) {
      instructions_aside_ += instructions;
      return report_progress(0, 0);
    };
    sampler_.emplace(
        sampling::Context{gpu_, machine_, static_cast<double>(options_.sample_size), go_on});
  }
  if (!options_.recording.empty()) recorder_.emplace(options_.recording, machine_.warp_size);
}

Program& Simulator::Device::load(const std::string& ptx, const std::string& file) {
  return programs_.emplace_back(
      ptx, file, memory(),
      ProgramOptions{.warp_size = machine_.warp_size,
                     .any_warp_size = code_.any_warp_size,
                     .sm_count = machine_.sm_count,
                     .max_warps = machine_.max_warps,
                     .lower = lower_,
                     .only_fold = only_fold_,
                     .uniform_registers = uniform_registers_,
                     .registers = registers_.counts(ptx, file, machine_.compute_capability),
                     .tensor = gpu_.tensor().arithmetic(),
                     .runtime = &code_.runtime,
                     .reconvergence = code_.reconvergence.get()});
}

// Whatever is computed by value, up to a ticket, and then the timed machine, if there is a goal.
Status Simulator::Device::run(Ticket by_value_to, std::optional<Gpu::Goal> goal) {
  if (launches_left_out_) goal.emplace();
  if (goal) by_value_to = entries_.size();
  memory_->note_change();  // the host may have written to storage of its own
  while (status_ == Status::ok && done_by_value_ < by_value_to &&
         entries_[done_by_value_].by_value) {
    Entry& entry = entries_[done_by_value_];
    if (entry.launch != nullptr) run_by_value(*entry.launch);
    if (const auto move_values = std::exchange(entry.move_values, {})) move_values();
    if (status_ == Status::ok) ++done_by_value_;
  }
  if (status_ == Status::ok && goal && (any_timed_ || goal->cycle != kNever)) run_timed(*goal);
  if (launches_left_out_ && status_ == Status::ok) {
    stop(Status::truncated, fmt::format("stopped before launch {}", options_.end_launch));
  }
  return status_;
}

void Simulator::Device::run_by_value(Job& job) {
  if (needs_) job.launch = needs_->tap(std::move(job.launch));
  const FunctionalRun run = run_functional(
      std::exchange(job.launch, {}),
      {.warp_size = machine_.warp_size,
       .sm_count = machine_.sm_count,
       .resident_blocks =
           static_cast<std::uint64_t>(job.result.occupancy.blocks_per_sm) * machine_.sm_count,
       .max_instructions = options_.max_instructions - instructions_by_value_,
       .go_on = [&](const FunctionalRun& so_far) {
         return report_progress(so_far.blocks_done, so_far.warp_instructions);
       }});
  blocks_by_value_ += run.blocks_done;
  instructions_by_value_ += run.warp_instructions;
  job.started = true;
  job.result.complete = run.end == FunctionalRun::End::done;
  job.result.counters = {{"sm.warp_instructions", run.warp_instructions},
                         {"sm.thread_instructions", run.thread_instructions},
                         {"sm.flops", run.flops}};
  if (needs_) needs_->collect(job.result);
  if (run.end == FunctionalRun::End::fault) stop(Status::fault, run.error);
  if (run.end == FunctionalRun::End::hang) {
    const bool has_neighbours = std::ranges::any_of(
        jobs_, [&](const Job& other) { return other.result.stream != job.result.stream; });
    stop(Status::deadlock,
         run.error + (has_neighbours ? "\n  hint: by value, launches run one at a time; time the "
                                       "run if this one waits for another stream"
                                     : ""));
  }
  if (run.end != FunctionalRun::End::stopped) return;
  if (instructions_by_value_ >= options_.max_instructions) return stop_at_instruction_limit();
  stop(Status::interrupted, "interrupted");
}

void Simulator::Device::run_timed(const Gpu::Goal& goal) {
  using End = Gpu::Outcome::End;
  Gpu::Limits limits{.cycles = options_.max_cycles};
  if (options_.max_instructions != RunOptions::kNoLimit) {
    limits.instructions =
        options_.max_instructions - std::min(instructions_by_value_, options_.max_instructions);
  }
  if (options_.on_progress) limits.go_on = [&] { return report_progress(0, 0); };
  gpu_.set_free_bytes(free_bytes());
  Gpu::Outcome outcome = gpu_.run(limits, goal);
  for (; outcome.end == End::steering; outcome = gpu_.run(limits, goal)) {
    steer();
    if (status_ != Status::ok) return;
  }
  if (goal.ticket != 0 || goal.cycle != kNever) host_end_ = gpu_.now();
  switch (outcome.end) {
    case End::done:
    case End::steering:
      return;
    case End::cycle_limit:
      return stop(Status::truncated,
                  fmt::format("stopped at the limit of {} cycles", options_.max_cycles));
    case End::instruction_limit:
      return stop_at_instruction_limit();
    case End::stopped:
      return stop(Status::interrupted, "interrupted");
    case End::fault:
      return stop(Status::fault, outcome.error);
    case End::hang:
      return stop(Status::deadlock, outcome.error);
  }
}

void Simulator::Device::steer() {
  QueuedLaunch& launch = *gpu_.awaiting_steering();
  Job& job = *steered_jobs_.at(&launch);
  try {
    if (launch.is_undecided()) {
      sampler_->decide(launch, std::exchange(job.launch, {}), job.result,
                       outputs_matter_ || launch.ticket < last_reader_);
    } else {
      sampler_->go_on(launch, job.result);
    }
    gpu_.resume(launch);
  } catch (const sampling::Halt& halt) {
    gpu_.abandon();
    stop(halt.status, halt.message);
    if (launch.start != kNever) return;
    job.started = true;
    job.result.timed = false;
    job.result.counters = {
        {"sm.warp_instructions", 0}, {"sm.thread_instructions", 0}, {"sm.flops", 0}};
  }
}

void Simulator::Device::stop(Status status, std::string message) {
  status_ = status;
  message_ = std::move(message);
}

void Simulator::Device::stop_at_instruction_limit() {
  stop(Status::truncated,
       fmt::format("stopped at the limit of {} warp instructions", options_.max_instructions));
}

bool Simulator::Device::report_progress(std::uint64_t more_blocks,
                                        std::uint64_t more_instructions) const {
  if (!options_.on_progress) return true;
  if (sampler_) more_blocks += sampler_->blocks_skipped();
  more_instructions += instructions_by_value_ + instructions_aside_;
  return options_.on_progress({.blocks_done = blocks_by_value_ + gpu_.blocks_done() + more_blocks,
                               .blocks_running = gpu_.blocks_running(),
                               .blocks = blocks_,
                               .warp_instructions = gpu_.warp_instructions() + more_instructions,
                               .cycles = gpu_.busy_cycles(),
                               .foresee_instructions = [this] { return foresee_instructions(); }});
}

std::uint64_t Simulator::Device::foresee_instructions() const {
  const auto running = std::ranges::find_if(jobs_, [](const Job& job) {
    return job.timed != nullptr && job.timed->start != kNever && job.timed->end == kNever;
  });
  if (running == jobs_.end() || has_callers_storage_) return 0;
  const Launch& launch = running->timed->running.launch;
  return rehearse_a_block(launch, machine_) * launch.grid.count();
}

std::optional<LaunchResult> Simulator::Device::result_of(const Job& job) const {
  if (job.started) return job.result;
  if (job.timed == nullptr || job.timed->start == kNever) return std::nullopt;
  LaunchResult result = job.result;
  result.complete = job.timed->end != kNever;
  result.start = job.timed->start;
  result.end = result.complete ? job.timed->end : gpu_.now();
  result.launch_us = gpu_.launch_latency_ns() / 1e3;
  result.counters = job.timed->counts;
  result.chains = job.timed->chains;
  if (sampler_) sampler_->project(*job.timed, result);
  return result;
}

void Simulator::Device::add_transfers(Results& results) const {
  for (const TimedTransfer& timed : transfers_) {
    const Command& command = gpu_.command(timed.ticket);
    if (command.end == kNever) continue;
    results.transfers.push_back({command.transfer->kind, timed.stream, command.report.bytes,
                                 command.transfer->pinned, command.ready,
                                 clock_.cycle_at(command.report.first_byte), command.end});
  }
  for (const FaultBatch& batch : gpu_.fault_batches()) {
    results.fault_batches.push_back({clock_.cycle_at(batch.start),
                                     std::min(clock_.cycle_at(batch.end), gpu_.now()),
                                     batch.bytes_in, batch.bytes_out});
  }
  results.host_end = host_end_;
}

Results Simulator::Device::finish() {
  synchronize();
  Results results{.status = status_, .message = message_, .machine = machine_};
  results.launches.reserve(jobs_.size());
  KernelProfiles profiles{machine_.warp_size};
  std::vector<const QueuedLaunch*> queued;
  bool whole = true;
  for (const Job& job : jobs_) {
    std::optional<LaunchResult> result = result_of(job);
    whole = whole && result && result->complete;
    if (!result) continue;
    if (result->timed) result->profile = profiles.add_launch(job.timed->running);
    results.launches.push_back(std::move(*result));
    queued.push_back(job.timed);
  }
  add_transfers(results);
  results.profile.kernels = profiles.take();
  bound_l2_contents(results.launches, gpu_.l2_bytes());
  if (options_.time_series && !results.profile.kernels.empty()) {
    results.profile.series = gpu_.time_series();
    results.profile.dram_banks = gpu_.dram_bank_use();
  }
  if (sampler_) sampler_->project(results, queued);
  if (recorder_ && whole) recorder_->finish();
  recorder_.reset();
  return results;
}

}  // namespace warpsim
