#include "simulator/simulator.h"

#include <algorithm>
#include <cfenv>
#include <mutex>

#include "simulator/device.h"

namespace warpsim {
namespace {

// Held during a call: the default floating-point environment, and one lock for all simulators,
// since SystemC's current kernel is a global.
class CallGuard {
 public:
  CallGuard() : lock_{mutex()} {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  CallGuard(const CallGuard&) = delete;
  CallGuard& operator=(const CallGuard&) = delete;
  ~CallGuard() { std::fesetenv(&callers_); }

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex instance;
    return instance;
  }

  std::lock_guard<std::recursive_mutex> lock_;
  std::fenv_t callers_{};
};

}  // namespace

Simulator::Simulator(Config config, RunOptions options) {
  const CallGuard guard;
  device_ = std::make_unique<Device>(std::move(config), std::move(options));
}

Simulator::~Simulator() {
  const CallGuard guard;
  device_.reset();
}

const Machine& Simulator::machine() const { return device_->machine(); }
DeviceRuntime& Simulator::runtime() { return device_->runtime(); }
const RunOptions& Simulator::options() const { return device_->options(); }

Address Simulator::allocate(const std::string& name, std::uint64_t bytes, const Place& place,
                            Residence residence, std::byte* storage) {
  const CallGuard guard;
  return device_->allocate(name, bytes, place, residence, storage);
}

void Simulator::release(Address buffer) {
  const CallGuard guard;
  device_->release(buffer);
}

std::uint64_t Simulator::free_bytes() const {
  const CallGuard guard;
  return device_->free_bytes();
}

void Simulator::copy_to_device(Address to, std::span<const std::byte> from) {
  const CallGuard guard;
  std::copy(from.begin(), from.end(), view(to, from.size()).begin());
}

void Simulator::copy_from_device(std::span<std::byte> to, Address from) {
  const CallGuard guard;
  std::copy_n(view(from, to.size()).begin(), to.size(), to.begin());
}

std::span<std::byte> Simulator::view(Address address, std::uint64_t bytes) {
  const CallGuard guard;
  return device_->memory().bytes(address, bytes);
}

Program& Simulator::load(const std::string& ptx, const std::string& file) {
  const CallGuard guard;
  return device_->load(ptx, file);
}

Occupancy Simulator::occupancy(const Launch& launch) const {
  const CallGuard guard;
  return device_->occupancy(launch);
}

Ticket Simulator::enqueue(Launch launch, int stream, std::span<const Ticket> after) {
  const CallGuard guard;
  return device_->enqueue(std::move(launch), stream, after);
}

Ticket Simulator::enqueue(Transfer transfer, int stream, std::span<const Ticket> after) {
  const CallGuard guard;
  return device_->enqueue(std::move(transfer), stream, after);
}

Ticket Simulator::mark(int stream, std::span<const Ticket> after) {
  const CallGuard guard;
  return device_->mark(stream, after);
}

Status Simulator::wait(Ticket ticket) {
  const CallGuard guard;
  return device_->wait(ticket);
}

Status Simulator::pause(Time duration) {
  const CallGuard guard;
  return device_->pause(duration);
}

std::optional<Time> Simulator::finished_at(Ticket ticket) const {
  const CallGuard guard;
  return device_->finished_at(ticket);
}

void Simulator::host_touched(Address address, std::uint64_t bytes) {
  const CallGuard guard;
  device_->host_touched(address, bytes);
}

void Simulator::replay(const std::string& recording) {
  const CallGuard guard;
  device_->replay(recording);
}

void Simulator::disregard_outputs() {
  const CallGuard guard;
  device_->disregard_outputs();
}

Status Simulator::synchronize() {
  const CallGuard guard;
  return device_->synchronize();
}

Results Simulator::finish() {
  const CallGuard guard;
  return device_->finish();
}

}  // namespace warpsim
