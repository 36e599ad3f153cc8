#include "workload/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/files.h"
#include "base/host_memory.h"
#include "base/notation.h"
#include "base/used_files.h"
#include "workload/arguments.h"
#include "workload/contents.h"
#include "workload/declaration.h"

namespace warpsim {
namespace {

constexpr std::size_t kMostNames = 10'000;  // in one section

// A value that names a parameter is an expression. Any other is text, such as a type.
std::string define_value(const YamlNode& node, const Names& names) {
  if (node.kind == YamlNode::Kind::null) return "1";
  const auto is_param = [&](std::string_view word) { return names.params.contains(word); };
  const bool computed = node.scalar().find("${") == std::string::npos &&
                        std::ranges::any_of(split_words(node.text), is_param);
  if (!computed) return names.text(node);
  const Number number = names.number(node);
  const std::string text = number.text();
  return number.real && text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

}  // namespace

Workload::Workload(const std::string& path, const std::vector<YamlNode>& overrides)
    : document_{load_yaml(path)} {
  if (document_.kind != YamlNode::Kind::map) {
    throw InputError{{path},
                     "this is not a workload",
                     "a workload has 'ptx' or 'cuda', and 'launches'; `sim init` writes one"};
  }
  document_.allow_only({"description", "ptx", "cuda", "defines", "flags", "params", "require",
                        "buffers", "symbols", "launches", "expect"});
  if (section("description").kind != YamlNode::Kind::null) section("description").scalar();
  if (document_.at("launches").list().empty()) {
    throw InputError{section("launches").key_place, "'launches' is empty"};
  }
  for (const char* key : {"params", "buffers", "symbols", "expect"}) {
    if (section(key).children.size() <= kMostNames) continue;
    throw InputError{section(key).key_place,
                     fmt::format("'{}' has more than {} entries", key, kMostNames)};
  }
  read_params(overrides);
  check_requirements();
}

const YamlNode& Workload::section(std::string_view key) const {
  static const YamlNode kAbsent;
  const YamlNode* node = document_.find(key);
  return node != nullptr ? *node : kAbsent;
}

void Workload::read_params(const std::vector<YamlNode>& overrides) {
  std::vector<std::string> declared;
  for (const YamlNode& param : section("params").map()) declared.push_back(param.key);
  for (const YamlNode& given : overrides) {
    if (std::ranges::find(declared, given.key) != declared.end()) continue;
    throw InputError{
        given.key_place, fmt::format("unknown parameter '{}'", printable(given.key)),
        declared.empty() ? "this workload has no parameters" : did_you_mean(given.key, declared)};
  }
  for (const YamlNode& param : section("params").map()) {
    names_.check_new(param.key, param.key_place);
    Number value = names_.number(param);
    for (const YamlNode& given : overrides) {  // which keeps the type of the default
      if (given.key != param.key) continue;
      value = fit(names_.number(given), element_type(value.real ? "f64" : "s64", {}),
                  fmt::format("'{}'", param.key), given.place);
      if (!value.real) warn_if_ambiguous(given.text, given.place);
    }
    names_.params.emplace(param.key, value);
  }
}

void Workload::check_requirements() const {
  for (const YamlNode& requirement : section("require").list()) {
    requirement.allow_only({"condition", "message"});
    const YamlNode& condition = requirement.at("condition");
    const YamlNode* message = requirement.find("message");
    if (names_.number(condition).value != 0) continue;
    const std::vector<std::string_view> words = split_words(condition.text);
    std::string values;
    for (const auto& param : names_.params) {
      if (std::ranges::find(words, param.first) == words.end()) continue;
      values += fmt::format("{} {} = {}", values.empty() ? "here" : ",", param.first,
                            param.second.text());
    }
    throw InputError{condition.place,
                     printable(message != nullptr ? names_.text(*message)
                                                  : "this workload requires " + condition.text,
                               300),
                     values};
  }
}

CudaSource Workload::cuda_source(const YamlNode& cuda) const {
  CudaSource source{path_beside(cuda.place.file, names_.text(cuda)), cuda.place};
  for (const YamlNode& define : section("defines").map()) {
    Names{}.check_new(define.key, define.key_place);
    source.defines.emplace_back(define.key, define_value(define, names_));
  }
  const YamlNode& flags = section("flags");
  if (flags.kind == YamlNode::Kind::scalar) {
    std::istringstream words{names_.text(flags)};
    for (std::string word; words >> word;) source.flags.push_back(word);
  } else {
    for (const YamlNode& flag : flags.list()) source.flags.push_back(names_.text(flag));
  }
  for (const YamlNode& launch : section("launches").list()) {
    if (is_host_step(launch)) continue;
    const std::string kernel = names_.text(launch.at("kernel"));
    if (kernel.find('<') != std::string::npos) source.instances.push_back(kernel);
  }
  return source;
}

Ptx Workload::ptx() const {
  const YamlNode* ptx = document_.find("ptx");
  const YamlNode* cuda = document_.find("cuda");
  if ((ptx == nullptr) == (cuda == nullptr)) {
    throw InputError{cuda != nullptr ? cuda->key_place : document_.place,
                     "a workload needs exactly one of 'ptx' and 'cuda'"};
  }
  if (cuda != nullptr) return compile_cuda(cuda_source(*cuda));
  for (const char* key : {"defines", "flags"}) {
    if (section(key).children.empty() && section(key).text.empty()) continue;
    throw InputError{section(key).key_place, fmt::format("'{}' goes only with 'cuda'", key),
                     "PTX is already compiled"};
  }
  const std::string path = path_beside(ptx->place.file, names_.text(*ptx));
  if (path.ends_with(".cu")) {
    throw InputError{ptx->place, "'ptx' names a CUDA source", "write 'cuda:' to have it compiled"};
  }
  return {read_text(path, ptx->place), path};
}

bool Workload::has_reference() const {
  return std::ranges::any_of(section("expect").map(), [&](const YamlNode& entry) {
    return asks_for_reference(entry, names_);
  });
}

void Workload::check_room(std::uint64_t free_on_device) {
  const std::uint64_t on_host = host_memory_bytes();
  BufferEntry::Room taken;
  for (const YamlNode& node : section("buffers").map()) {
    BufferEntry::Room room;
    try {
      if (node.find("count") != nullptr) room = BufferEntry{node, names_, false}.least_room();
    } catch (const InputError&) {
      continue;  // its count may read an earlier buffer; any mistake is reported when it is made
    }
    const auto check = [&](std::uint64_t bytes, std::uint64_t& used, std::uint64_t all,
                           const char* owner) {
      if (bytes > all - used) {
        throw InputError{
            node.key_place,
            fmt::format("buffer '{}' needs {}, but only {} of {} {} are free", printable(node.key),
                        format_bytes(bytes), format_bytes(all - used), owner, format_bytes(all))};
      }
      used += bytes;
    };
    check(room.on_device, taken.on_device, free_on_device, "the device's");
    check(room.filled, taken.filled, on_host, "this computer's");
  }
}

std::vector<PlannedLaunch> Workload::launches_ahead(const Program& program) const {
  std::set<std::string_view> buffers;
  for (const char* key : {"buffers", "symbols"}) {
    for (const YamlNode& entry : section(key).map()) buffers.insert(entry.key);
  }
  std::vector<PlannedLaunch> launches;
  std::int64_t total = 0;
  for (const YamlNode& node : section("launches").list()) {
    if (is_host_step(node) || is_shaped_by(node, buffers)) continue;
    launches.push_back(read_launch(node, program, document_.find("cuda") != nullptr, names_));
    total += launches.back().repeat;
  }
  check_total(total, 0);
  return launches;
}

void Workload::check_total(std::int64_t launches, std::int64_t least) const {
  if (launches >= least && launches <= kMostLaunches) return;
  throw InputError{section("launches").key_place, fmt::format("this makes {} launches", launches),
                   fmt::format("a workload has from 1 to {}", kMostLaunches)};
}

void Workload::check_formulas() const {
  for (const char* key : {"buffers", "symbols"}) {
    for (const YamlNode& entry : section(key).map()) {
      if (const YamlNode* init = entry.find("init")) parse_formulas(*init);
    }
  }
  for (const YamlNode& entry : section("expect").map()) parse_formulas(entry);
}

void Workload::make_buffers(const Allocate& allocate) {
  const ReadingBuffers reading;
  const bool keep_unrounded = has_reference();
  for (const YamlNode& node : section("buffers").map()) {
    names_.check_new(node.key, node.key_place);
    BufferEntry{node, names_, keep_unrounded}.make_buffer(allocate);
  }
}

void Workload::set_symbols(const Program& program) {
  const ReadingBuffers reading;
  const std::vector<ModuleVariable>& variables = program.variables();
  for (const YamlNode& node : section("symbols").map()) {
    const auto variable = std::ranges::find(variables, node.key, &ModuleVariable::name);
    if (variable == variables.end()) {
      std::vector<std::string> known(variables.size());
      std::ranges::transform(variables, known.begin(), &ModuleVariable::name);
      throw InputError{node.key_place, fmt::format("unknown symbol '{}'", printable(node.key)),
                       known.empty() ? "the module has no .const or .global variables"
                                     : did_you_mean(node.key, known)};
    }
    if (is_identifier(node.key)) names_.check_new(node.key, node.key_place);
    BufferEntry{node, names_, has_reference()}.make_symbol(variable->bytes);
  }
}

std::vector<PlannedStep> Workload::steps(const Program& program) const {
  std::vector<PlannedStep> steps;
  std::int64_t total = 0;
  std::int64_t transfers = 0;
  std::int64_t waits = 0;
  for (const YamlNode& node : section("launches").list()) {
    if (is_host_step(node)) {
      PlannedHostStep step = read_host_step(node, names_);
      transfers += step.repeat * std::ssize(step.transfers);
      waits += step.transfers.empty() ? step.repeat : 0;
      if (std::max(transfers, waits) > kMostLaunches) {
        throw InputError{node.place,
                         fmt::format("this makes {} {}", std::max(transfers, waits),
                                     transfers > waits ? "transfers" : "waits"),
                         fmt::format("a workload has at most {}", kMostLaunches)};
      }
      steps.emplace_back(std::move(step));
      continue;
    }
    PlannedLaunch launch = read_launch(node, program, document_.find("cuda") != nullptr, names_);
    launch.arguments = pack_arguments(node, *launch.kernel, names_);
    total += launch.repeat;
    steps.emplace_back(std::move(launch));
  }
  check_total(total, 1);
  return steps;
}

std::vector<Expectation> Workload::expectations() const {
  std::vector<Expectation> expectations;
  for (const YamlNode& entry : section("expect").map()) expectations.emplace_back(entry, names_);
  return expectations;
}

}  // namespace warpsim
