// Builds the machine that a config describes, and runs a little of everything on it.
#include "fuzz/launches.h"
#include "fuzz/target.h"

namespace warpsim::fuzz {
namespace {

constexpr const char* kLittleOfEverything = R"(.trace 1
.kernel k grid=2 block=64 shared=512
  ld.global.f32 %f1, [0x100000 + 64*gtid]
  ld.const.f32 %f2, [4*lane]
  st.shared.u32 [8*tid], %r1
  atom.global.add.u32 %r2, [0x200000], %r1
  bar.sync 0
  fma.rn.f32 %f3, %f1, %f2, %f3
  st.global.f32 [0x300000 + 4*gtid], %f3
.end
)";

bool names_far_base(const std::string& text) {
  const YamlNode document = parse_yaml(text, "config");
  return std::ranges::any_of(document.children, [](const YamlNode& node) {
    return node.key == "base" && node.text.find('/') != std::string::npos;
  });
}

void build_machine(const std::string& input) {
  static const std::string kTrace = scratch().write("everything.trace", kLittleOfEverything);
  if (!names_far_base(input)) time_briefly(kTrace, input);
}

// Each key alone, since whole cards take long to build. Each shipped file too, but for its base.
Seeds configs() {
  Seeds seeds = literals_in({"tests/base"});
  for (const std::string& file : files_in({"configs"}, ".yaml")) {
    if (file.find("name: teaching") != std::string::npos) seeds.push_back(file);
  }
  const Simulator simulator{Config{}};
  for (const KeyInfo& key : simulator.machine().keys) {
    seeds.push_back(key.name + ": " + format_value(key.value, key.unit) + "\n");
  }
  return seeds + Seeds{"base: teaching\nsm: &a {count: 2}\nl1: {<<: {latency: 3 ns}}\n"};
}

const AddTarget kConfig{"config", {build_machine, configs}};

}  // namespace
}  // namespace warpsim::fuzz
