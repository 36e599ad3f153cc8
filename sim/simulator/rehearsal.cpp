#include "simulator/rehearsal.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "exec/functional.h"
#include "simulator/sampling/kernel_traits.h"

namespace warpsim {
namespace {

constexpr std::uint64_t kLongestRehearsal = 20'000'000;  // warp instructions

class MiddleBlock final : public BlockSource {
 public:
  explicit MiddleBlock(const Launch& launch) : launch_{launch} {}

  std::unique_ptr<BlockStream> start_block(std::uint64_t /*index*/, int sm) override {
    return launch_.blocks->start_block(launch_.grid.count() / 2, sm);
  }

 private:
  const Launch& launch_;
};

// Whatever happens here, nothing is printed, and no handler or destructor of the parent's runs.
[[noreturn]] void rehearse_in_child(const Launch& launch, const Machine& machine, int answer) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  try {
    Launch alone = launch;
    alone.grid = {};
    alone.blocks = std::make_shared<MiddleBlock>(launch);
    const FunctionalRun run = run_functional(alone, {.warp_size = machine.warp_size,
                                                     .sm_count = machine.sm_count,
                                                     .max_instructions = kLongestRehearsal});
    if (!run.error.empty()) _exit(1);
    _exit(write(answer, &run.warp_instructions, sizeof run.warp_instructions) < 0 ? 1 : 0);
  } catch (...) {
    _exit(1);
  }
}

}  // namespace

std::uint64_t rehearse_a_block(const Launch& launch, const Machine& machine) {
  const sampling::KernelTraits traits{launch};
  std::array<int, 2> ends{};
  if (!traits.has_values || traits.depends_on_time || pipe(ends.data()) != 0) return 0;
  const pid_t child = fork();
  if (child == 0) rehearse_in_child(launch, machine, ends[1]);
  close(ends[1]);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  std::uint64_t instructions = 0;
  const bool answered = read(ends[0], &instructions, sizeof instructions) > 0;
  close(ends[0]);
  return answered ? instructions : 0;
}

}  // namespace warpsim
