#include "sweep/programs.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "base/notation.h"
#include "base/units.h"
#include "driver/run_program.h"
#include "workload/process.h"

namespace warpsim::sweep {
namespace {

std::string with_parameters(const Named& word,
                            const std::function<std::string(const std::string&)>& value_of) {
  std::string text = word.text;
  for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
    const std::size_t end = text.find('}', at);
    if (end == std::string::npos) throw InputError{word.place, "this '${' has no '}'"};
    const std::string value = value_of(text.substr(at + 2, end - at - 2));
    text.replace(at, end + 1 - at, value);
    at += value.size();
  }
  return text;
}

// C's atoi reads each of 4e3, 4_096 and 4 KiB as 4, and 0x1000 as 0.
void warn_if_not_plain(const std::string& value, const Place& place) {
  const bool is_size = value.ends_with("iB") && split_quantity(value);
  if (value.find_first_of("eExX_i") == std::string::npos || !(is_size || parse_integer(value))) {
    return;
  }
  warn_at(place, fmt::format("the program gets '{}' as it is written, and may read only its first "
                             "digits; write it out in decimal",
                             printable(value)));
}

// A bare name is a file beside the sweep if there is one, and else a program on the PATH.
std::string path_of_program(const std::string& name) {
  std::error_code ignored;
  if (std::filesystem::exists(name, ignored)) return is_cuda_source(name) ? name : as_path(name);
  return find_program(name).value_or(name);
}

}  // namespace

bool is_program_input(const Input& input) {
  return input.is_program || is_program(input.path.text);
}

InputOutline outline_program(const Input& input) {
  const auto require_file = [](const std::string& path, const Place& place) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored)) return;
    throw InputError{place, fmt::format("there is no file '{}'", printable(path, 200))};
  };
  const std::string path = path_of_program(input.path.text);
  require_file(path, input.path.place);
  if (!is_program(path)) {
    throw InputError{input.path.place, fmt::format("'{}' is neither executable nor a .cu file",
                                                   printable(path, 200))};
  }
  for (const Named& file : input.files) require_file(file.text, file.place);

  InputOutline outline{.compiles_cuda = is_cuda_source(path)};
  if (!outline.compiles_cuda && !input.flags.empty()) {
    throw InputError{input.flags[0].place, "only a .cu file takes flags"};
  }
  for (const std::vector<Named>* words : {&input.arguments, &input.flags}) {
    for (const Named& word : *words) {
      with_parameters(word,
                      [&](const std::string& name) { return outline.params.emplace_back(name); });
    }
  }
  return outline;
}

void warn_of_arguments(const std::vector<Input>& inputs, const Setting& param) {
  const auto names_it = [&](const Named& word) {
    return word.text.find("${" + param.name + "}") != std::string::npos;
  };
  const auto passes_it = [&](const Input& input) {
    return std::ranges::any_of(input.arguments, names_it) ||
           std::ranges::any_of(input.flags, names_it);
  };
  if (std::ranges::none_of(inputs, passes_it)) return;
  for (const std::string& value : param.values) warn_if_not_plain(value, param.place);
}

void make_program_run(const Input& input, Run& run) {
  const auto filled = [&](const Named& word) {
    return with_parameters(word, [&](const std::string& name) {
      const auto given = std::ranges::find_if(
          run.params, [&](const std::string& param) { return param.starts_with(name + "="); });
      if (given == run.params.end()) {
        throw InputError{word.place, fmt::format("'{}' has no value", printable(name)),
                         "give it under 'params'"};
      }
      return given->substr(name.size() + 1);
    });
  };
  run.input = path_of_program(input.path.text);
  for (const Named& word : input.arguments) run.arguments.push_back(filled(word));
  for (const Named& word : input.flags) run.flags.push_back(filled(word));
  for (const Named& file : input.files) run.files.push_back(file.text);
  run.params.clear();
}

std::string fresh_work_folder(const std::string& point_file) {
  if (!point_file.ends_with(".json")) return "-";
  const auto folder = std::filesystem::path{point_file}.replace_extension(".work");
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  return folder;
}

}  // namespace warpsim::sweep
