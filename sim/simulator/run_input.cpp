#include "simulator/run_input.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/expression.h"
#include "base/files.h"
#include "base/notation.h"
#include "base/shipped.h"
#include "simulator/run_accelsim.h"
#include "simulator/run_workload.h"
#include "trace/accelsim/accelsim_trace.h"
#include "trace/written_trace.h"

namespace warpsim {
namespace {

enum class InputKind { workload, trace, recording, accelsim };

struct InputFile {
  InputKind kind;
  std::string path;
};

// NAME=VALUE as a scalar with a key, whose place is the flag.
std::vector<YamlNode> parse_assignments(const std::vector<std::string>& assignments,
                                        const char* flag, const char* form) {
  std::vector<YamlNode> nodes;
  for (const std::string& assignment : assignments) {
    const Place place{fmt::format("{} {}", flag, printable(assignment))};
    const auto equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == assignment.size()) {
      throw InputError{place, fmt::format("{} takes {}", flag, form)};
    }
    nodes.push_back({YamlNode::Kind::scalar,
                     place,
                     without_margins(assignment.substr(equals + 1)),
                     {},
                     without_margins(assignment.substr(0, equals)),
                     place});
  }
  return nodes;
}

bool is_shipped_input(const std::string& name) {
  return shipped_path(Shipped::workload, name) || shipped_path(Shipped::trace, name);
}

InputFile find_shipped_input(const std::string& name) {
  if (auto path = shipped_path(Shipped::workload, name)) return {InputKind::workload, *path};
  if (auto path = shipped_path(Shipped::trace, name)) return {InputKind::trace, *path};
  std::vector<std::string> known = shipped_names(Shipped::workload);
  for (const std::string& trace : shipped_names(Shipped::trace)) known.push_back(trace);
  std::string hint = did_you_mean(name, known);
  if (shipped_path(Shipped::machine, name))
    hint = "that is a machine: write CONFIG first, then INPUT";
  throw InputError{
      {printable(name)},
      "no shipped workload or trace has this name",
      hint.empty() ? "`sim describe` lists them; a file needs its .yaml, .trace or .wtrace" : hint};
}

InputFile find_input(const std::string& input) {
  const std::filesystem::path path{input};
  const std::string extension = in_lower_case(path.extension().string());
  const Place place{printable(input, 200)};
  if (extension == ".cu" || extension == ".ptx") {
    throw InputError{place,
                     extension == ".cu" ? "only `sim` can run a whole CUDA program"
                                        : "PTX alone does not say how to launch its kernels",
                     fmt::format("`sim init {}` writes a workload for its kernels", place.file)};
  }
  const bool is_bare = extension.empty() && !path.has_parent_path();
  const bool is_shipped = is_bare && is_shipped_input(input);
  if (!is_shipped && is_accelsim_trace(input)) {
    return {InputKind::accelsim, input};
  }
  std::error_code ignored;
  if (!is_shipped && std::filesystem::is_directory(path, ignored)) {
    throw InputError{place, "this folder has no kernelslist.g",
                     "a folder is read as an Accel-Sim trace; for anything else, or for one "
                     "kernel's .traceg, name the file"};
  }
  if (is_bare) return find_shipped_input(input);

  if (!std::filesystem::exists(path, ignored)) {
    const std::string stem = path.stem().string();
    throw InputError{
        place, "no such file",
        is_shipped_input(stem) ? fmt::format("the shipped one is named '{}'", stem) : ""};
  }
  if (extension == ".yaml" || extension == ".yml") return {InputKind::workload, input};
  if (extension == ".trace") return {InputKind::trace, input};
  if (extension == ".wtrace") return {InputKind::recording, input};
  throw InputError{place, "cannot tell what kind of input this is",
                   "name a workload .yaml, a written trace .trace and a recording .wtrace; an "
                   "Accel-Sim trace is a kernelslist.g, its folder or a .traceg"};
}

void enqueue_trace(Simulator& simulator, const std::string& path,
                   const std::vector<YamlNode>& params) {
  Variables overrides;
  for (const YamlNode& param : params) {
    overrides[param.key] = evaluate(parse_expression(param.text, param.place), {});
    warn_if_ambiguous(param.text, param.place);
  }
  for (Launch& launch :
       parse_trace(read_text(path), path, overrides, simulator.machine().warp_size)) {
    simulator.enqueue(std::move(launch));
  }
}

void enqueue_recording(Simulator& simulator, const std::string& path,
                       const std::vector<YamlNode>& params) {
  if (!params.empty()) {
    throw InputError{params[0].place, "a recording has no parameters",
                     "give --param to `sim record`"};
  }
  simulator.replay(path);
}

}  // namespace

InputOutline outline_input(const std::string& input) {
  const InputFile file = find_input(input);
  if (file.kind == InputKind::recording || file.kind == InputKind::accelsim) return {};
  if (file.kind == InputKind::trace) return {trace_params(read_text(file.path), file.path)};
  const YamlNode document = load_yaml(file.path);
  InputOutline outline{.compiles_cuda = document.find("cuda") != nullptr};
  if (const YamlNode* params = document.find("params")) {
    for (const YamlNode& param : params->map()) outline.params.push_back(param.key);
  }
  return outline;
}

Results run_input(Simulator& simulator, const InputRequest& request) {
  const InputFile file = find_input(request.input);
  const auto params = parse_assignments(request.params, "--param", "NAME=VALUE");
  const auto dumps = parse_assignments(request.dumps, "--dump", "BUFFER=FILE");
  Results results;
  if (file.kind == InputKind::workload) {
    results = run_workload(simulator, file.path, params, dumps);
  } else if (!dumps.empty()) {
    throw InputError{dumps[0].place, "a trace has addresses but no values, so no buffer to dump"};
  } else if (file.kind == InputKind::accelsim) {
    if (!params.empty()) throw InputError{params[0].place, "an Accel-Sim trace has no parameters"};
    results = run_accelsim(simulator, file.path);
  } else {
    (file.kind == InputKind::trace ? enqueue_trace : enqueue_recording)(simulator, file.path,
                                                                        params);
    simulator.synchronize();
    results = simulator.finish();
  }
  results.input = request.input;
  return results;
}

}  // namespace warpsim
