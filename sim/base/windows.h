// Time advances in windows no longer than the shortest link, so that modules can be advanced one
// after another and still be exact. Idle windows are skipped.
//
// A run of modules that share no channel is a group, such as the SMs. Groups go one after another,
// and host threads share out each. A busy group sits out every other window, and then does two
// before its neighbours go on, so the host fetches each module's state half as often.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/module.h"
#include "base/thread_team.h"

namespace warpsim {

// A SystemC kernel of its own, so that several models can live in one process. Hold a Use while
// building, running or destroying its modules. This goes beyond the IEEE standard, only here.
class KernelContext {
 public:
  class Use {
   public:
    explicit Use(KernelContext& context);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    sc_core::sc_simcontext* previous_;
  };

  KernelContext();
  KernelContext(const KernelContext&) = delete;
  KernelContext& operator=(const KernelContext&) = delete;
  ~KernelContext();

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_;
};

// The one SystemC process: advances the modules that are due, then books the next window.
class WindowLoop : public sc_core::sc_module {
 public:
#if SC_VERSION_MAJOR < 3
  SC_HAS_PROCESS(WindowLoop);
#endif

  // `full_window` is the shortest link latency. A shorter `window` subdivides it and changes no
  // result.
  WindowLoop(const sc_core::sc_module_name& name, std::vector<Module*> modules, Time full_window,
             Time window, int host_threads = 1);

  // Runs until no module has work, or to `limit`, or until `go_on` says no. That is asked at the
  // end of each full window in which there was work, when some groups may lag.
  void run(Time limit = kNever, std::function<bool()> go_on = {});

  // For `go_on`, before it looks into modules or counters.
  void catch_up();

  Time now() const { return now_; }  // all earlier work is done, but for that of groups that lag
  Time next_due() const;

 private:
  static constexpr std::size_t kFewestThatAreBusy = 4;  // due modules, for a group to lag

  struct Group {
    std::size_t first = 0;
    std::size_t end = 0;
    std::vector<std::size_t> neighbours;  // the groups that it shares channels with
    bool lags = false;                    // it has sat out the window before now_
    bool caught_up = false;               // in the window at hand
  };

  void find_groups();
  void step();
  void advance_groups(Time until, bool may_lag);
  void find_due(const Group& group, Time until);
  void advance_due(Time until, bool lagged);
  void advance_in_turn(std::span<const std::size_t> due, Time until, bool lagged);
  void advance(std::size_t module, Time until);
  void book(Time due);

  std::vector<Module*> modules_;
  std::vector<Time> alarms_;  // by module
  std::vector<Group> groups_;
  std::vector<std::size_t> due_modules_;  // of the group at hand
  std::unique_ptr<ThreadTeam> team_;      // null with one thread
  Time full_window_;
  Time window_;
  Time now_ = 0;
  Time due_ = kNever;
  Time limit_ = kNever;
  std::atomic<bool> had_work_ = false;  // in the window at hand
  std::function<bool()> go_on_;
  std::exception_ptr error_;  // SystemC would lose its type
  sc_core::sc_event next_window_;
};

}  // namespace warpsim
