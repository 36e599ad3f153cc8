#include "base/config.h"

#include "base/registry.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace warpsim {
namespace {

struct Widget {
  explicit Widget(Config& config) : scope{config, "widget"} { config.refuse_unknown_keys(); }

  Scope scope;
  Clock clock = scope.core_clock();
  Param<std::int64_t> size{scope, "size", 64, Unit::bytes, "", between(1, kGiB)};
  Param<Cycle> delay{scope, "delay", 3, Unit::cycles, ""};
  Param<double> trip{scope, "trip", 5, Unit::ns, ""};
  Param<int> lanes{scope, "lanes", 4, Unit::lanes, "", power_of_two(1, 64)};
  Param<bool> enabled{scope, "enabled", true, Unit::none, ""};
  Param<std::vector<std::int64_t>> steps{scope, "steps", {}, Unit::bytes, ""};
  Counter uses{scope, "uses", Unit::events, ""};
};

std::string widget_error(const std::string& yaml) {
  return error_of([&] {
    Config config = Config::parse(yaml, "m.yaml");
    const Widget widget{config};
  });
}

class Gear {
 public:
  struct Context {};
  virtual ~Gear() = default;
  virtual int teeth() const = 0;
};
class FixedGear final : public Gear {
  int teeth() const override { return 11; }
};
class FreeGear final : public Gear {
 public:
  FreeGear(const Scope& scope, const Context&) : teeth_{scope, "teeth", 13, Unit::none, ""} {}
  int teeth() const override { return teeth_; }

 private:
  Param<int> teeth_;
};
const Register<Gear, FixedGear> kFixedGear{"fixed", ""};
const Register<Gear, FreeGear> kFreeGear{"free", ""};

int teeth_of(const std::string& yaml) {
  Config config = Config::parse(yaml, "m.yaml");
  const auto gear = make_policy<Gear>(Scope{config, "box"}, "gear", "fixed", "", {});
  config.refuse_unknown_keys();
  return gear->teeth();
}

}  // namespace

TEST_CASE("Keys are nested or dotted, and take units") {
  Config config = Config::parse(R"(
sm.clock_mhz: 2 GHz
widget:
  size: 1.5MiB
  delay: 10 ns
  trip: 7 cycles
  steps: [0, 8 KiB, 0x100, 1_000, 1e3]
widget.enabled: false)");
  const Widget widget{config};
  CHECK(*widget.size == 1'572'864);
  CHECK(*widget.delay == 20);
  CHECK(*widget.trip == 3.5);
  CHECK(*widget.steps == std::vector<std::int64_t>{0, 8192, 256, 1000, 1000});
  CHECK_FALSE(*widget.enabled);
  CHECK(*widget.lanes == 4);
}

TEST_CASE("A file overrides its base, and --set overrides both") {
  const Scratch scratch;
  scratch.write("a.yaml", "widget: {size: 1, delay: 1, lanes: 1}");
  Config config =
      Config::load(scratch.write("b.yaml", "base: a.yaml\nwidget: {delay: 2, lanes: 2}"));
  config.set("widget.lanes = 8");
  config.set("widget.steps=[1 KiB, 2]");
  const Widget widget{config};
  CHECK(config.name() == "b");
  CHECK(*widget.size == 1);
  CHECK(*widget.delay == 2);
  CHECK(*widget.lanes == 8);
  CHECK(*widget.steps == std::vector<std::int64_t>{1024, 2});
}

// accel-sim/accel-sim-framework#78
TEST_CASE("A bad setting is refused with its place and cause") {
  CHECK(widget_error("widget:\n  dealy: 4") ==
        "m.yaml:2:3: error: unknown key 'widget.dealy'\n  hint: did you mean 'widget.delay'?");
  CHECK_THAT(widget_error("widget.size: 72 MB"), has("m.yaml:1:14") && has("'72 MiB'"));
  CHECK_THAT(widget_error("widget.size: 2 GiB"), has("from 1 B to 1 GiB"));
  CHECK_THAT(widget_error("widget.size: 4 ns"), has("known unit"));
  CHECK_THAT(widget_error("widget.trip: 2,5"), has("decimal point"));
  CHECK_THAT(widget_error("widget.delay: 2.5"), has("whole number"));
  CHECK_THAT(widget_error("widget.delay: -1"), has("must be from 0"));
  CHECK_THAT(widget_error("widget.delay: nan"), has("must be a number"));
  CHECK_THAT(widget_error("widget.delay:"), has("found nothing"));
  CHECK_THAT(widget_error("widget.lanes: 12"), has("power of two"));
  CHECK_THAT(widget_error("widget.enabled: maybe"), has("true or false"));
  CHECK_THAT(widget_error("widget: 4"), has("is a section"));
  CHECK_THAT(widget_error("widget: {size: 1}\nwidget.size: 2"), has("m.yaml:2:1") && has("twice"));
  CHECK_THAT(widget_error("base: teachng"), has("did you mean 'teaching'?"));
  CHECK(widget_error("widget:") == "no error");
}

TEST_CASE("A cycle of bases is refused") {
  const Scratch scratch;
  scratch.write("a.yaml", "base: b.yaml");
  const std::string path = scratch.write("b.yaml", "base: a.yaml");
  CHECK_THAT(error_of([&] { Config::load(path); }), has("leads back"));
}

TEST_CASE("Counters of one name add up, apart for each launch") {
  Config config;
  std::deque<Widget> widgets;
  for (int i = 0; i < 100; ++i) widgets.emplace_back(config).uses.add(3, 2);
  widgets.back().uses.add(15);
  CHECK(config.take_counts(3).at("widget.uses") == 200);
  CHECK(config.take_counts(3).at("widget.uses") == 0);
  CHECK(config.take_counts(15).at("widget.uses") == 1);
}

TEST_CASE("A policy is chosen by name, and the keys of all policies are known") {
  CHECK(teeth_of("box.free.teeth: 17") == 11);
  CHECK(teeth_of("box: {gear: free, free.teeth: 17}") == 17);
  CHECK_THAT(error_of([] { teeth_of("box.gear: fre"); }), has("m.yaml:1:11") && has("'free'"));
}

}  // namespace warpsim
