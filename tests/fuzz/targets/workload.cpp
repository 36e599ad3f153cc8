// Reads a workload, fills its buffers, plans its launches and checks what it expects.
#include "workload/workload.h"

#include <deque>

#include "base/files.h"
#include "base/shipped.h"
#include "fuzz/target.h"
#include "numerics/npy.h"

namespace warpsim::fuzz {
namespace {

constexpr std::uint64_t kLargestBuffer = 16 * kKiB;

// The PTX that ships is read once. Any other name, and CUDA source, stands for this.
constexpr const char* kSpareModule =
    ".version 8.0 .target sm_89 .address_size 64 .const .u32 table[4]; .global .f32 scale;"
    ".entry k(.param .u64 x, .param .u32 n, .param .f32 a, .param .align 8 .b8 s[16]) { ret; }";

const Program& program_for(const YamlNode* ptx) {
  static DeviceMemory memory{kGiB};
  static std::map<std::string, Program> programs;
  const std::string name = ptx == nullptr ? "" : ptx->text;
  const std::string path = shipped_root() + "/workloads/" + name;
  std::error_code ignored;
  const bool ships = name.ends_with(".ptx") && name.find('/') == std::string::npos &&
                     std::filesystem::exists(path, ignored);
  const std::string key = ships ? name : "";
  if (!programs.contains(key)) {
    programs.try_emplace(key, ships ? read_text(path) : kSpareModule, key, memory,
                         ProgramOptions{});
  }
  return programs.at(key);
}

bool names_far_file(const YamlNode& node) {
  return (node.key == "file" && node.text.find('/') != std::string::npos) ||
         std::ranges::any_of(node.children, names_far_file);
}

void read_workload(const std::string& input) {
  if (may_loop_for_long(input)) return;
  const std::string path = scratch().write(
      "w.yaml", input.find("launches") == std::string::npos
                    ? input + "\nlaunches: [{kernel: k, grid: 1, block: 1, args: [0, 1, 2, [3]]}]"
                    : input);
  Workload workload{path, {}};
  const YamlNode document = load_yaml(path);
  if (names_far_file(document)) return;
  const Program& program = program_for(document.find("ptx"));
  std::deque<std::vector<std::byte>> memory;
  workload.make_buffers([&](Buffer& buffer, std::uint64_t bytes, const Place& place) {
    if (bytes > kLargestBuffer) throw InputError{place, "too large to fuzz"};
    buffer.bytes = memory.emplace_back(bytes);
    buffer.address = kFirstBufferAddress + kLargestBuffer * memory.size();
  });
  workload.set_symbols(program);
  for (const Expectation& expectation : workload.expectations()) {
    expectation.compare();
    expectation.reference_error();
  }
  workload.steps(program);
}

// Large numbers become 64, and requirements go.
std::string shrunk(std::string text) {
  constexpr const char* kDigits = "0123456789";
  for (std::size_t at = 0; (at = text.find_first_of(kDigits, at)) != std::string::npos; ++at) {
    const std::size_t size = text.find_first_not_of(kDigits, at) - at;
    if (size > 2) text.replace(at, size, "64");
  }
  const std::size_t require = text.find("require:");
  const std::size_t buffers = text.find("buffers:");
  if (require < buffers) text.erase(require, buffers - require);
  return text;
}

Seeds workloads() {
  write_npy(scratch().path("a.npy"), {"f4", {2}, std::string(8, '@')});
  scratch().write("a.bin", std::string(8, '@'));
  Seeds seeds{"buffers: {x: {type: f16, init: {file: a.npy}}, y: {type: u4, init: {file: a.bin}}}",
              "symbols: {table: {type: u32, init: iota}, scale: {type: f32, init: {fill: 2}}}"};
  for (const std::string& file : files_in({"workloads", "docs", "tests"}, ".yaml")) {
    if (file.find("launches:") != std::string::npos) seeds.push_back(shrunk(file));
  }
  for (const std::string& text : literals_in({"tests/workload"})) {
    if (text.find(": ") == std::string::npos) continue;
    seeds.push_back(text[0] != '{' ? text
                    : text.find("type") != std::string::npos
                        ? "buffers:\n  x: " + text
                        : "buffers:\n  x: {type: f32, count: 4, init: " + text + "}");
  }
  return seeds;
}

const AddTarget kWorkload{"workload", {read_workload, workloads}};

}  // namespace
}  // namespace warpsim::fuzz
