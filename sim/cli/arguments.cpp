#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/notation.h"
#include "base/units.h"
#include "cli/console.h"
#include "cli/help.h"

namespace warpsim {
namespace {

InputError missing_value(const Argument& argument) {
  return usage_error(argument.name + " needs a value", "write " + spelling_of(argument));
}

// Values are read back as text afterwards, and missing ones are reported after unknown ones.
CLI::Option* declare(CLI::App& app, const Argument& argument) {
  if (std::holds_alternative<bool*>(argument.target)) {
    return app.add_flag(argument.name)->disable_flag_override();
  }
  CLI::Option* option = app.add_option(argument.name)->type_name(argument.value_name);
  if (is_positional(argument) && repeats(argument)) option->expected(1, -1)->allow_extra_args();
  return option->take_all();
}

void refuse_leftovers(const CLI::App& app, const std::string& usage) {
  std::vector<std::string> leftovers = app.remaining();
  std::erase(leftovers, "--");
  for (const std::string& word : leftovers) {
    if (word.size() < 2 || word.front() != '-') continue;
    std::vector<std::string> known;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    const std::string flag = word.substr(0, word.find('='));
    std::string hint = did_you_mean(flag, known);
    const bool for_nvcc = std::string_view{"OIDGl"}.find(word[1]) != std::string_view::npos;
    if (for_nvcc && std::count(known.begin(), known.end(), "--flag") > 0) {
      hint = "to give it to nvcc, write --flag=" + printable(word);
    }
    throw usage_error(fmt::format("unknown option '{}'", printable(flag)),
                      hint.empty() ? app.get_name() + " --help lists the options" : hint);
  }
  if (leftovers.empty()) return;
  const bool assigns = leftovers.front().find('=') != std::string::npos;
  throw usage_error(fmt::format("unexpected argument '{}'", printable(leftovers.front())),
                    assigns ? "each assignment needs its own option before it, such as --set"
                            : "usage: " + usage);
}

void store(const Argument& argument, const std::vector<std::string>& values,
           const std::string& usage) {
  if (values.empty()) {
    if (argument.required)
      throw usage_error(spelling_of(argument) + " is missing", "usage: " + usage);
    return;
  }
  if (auto* const* flag = std::get_if<bool*>(&argument.target)) {
    **flag = true;
    return;
  }
  for (const std::string& value : values) {
    const bool may_be_option = argument.value_name == "FLAG";
    if (value.empty() || (value.starts_with("--") && !may_be_option)) throw missing_value(argument);
  }
  if (repeats(argument)) {
    *std::get<std::vector<std::string>*>(argument.target) = values;
  } else if (values.size() > 1) {
    throw usage_error(argument.name + " is given more than once");
  } else {
    *std::get<std::string*>(argument.target) = values.front();
  }
}

}  // namespace

bool parse_arguments(const std::string& command, const std::string& summary,
                     std::vector<Argument> arguments, std::vector<std::string> words) {
  const std::string usage = usage_of(command, arguments);
  const std::string help = help_of(usage, summary, arguments);
  std::vector<std::string> unused;
  std::vector<std::string>* rest = &unused;
  if (takes_rest(arguments)) {
    rest = std::get<std::vector<std::string>*>(arguments.back().target);
    arguments.pop_back();
    const auto mark = std::find(words.begin(), words.end(), "--");
    if (mark != words.end()) rest->assign(mark + 1, words.end());
    words.erase(mark, words.end());
  }
  CLI::App app{summary, "sim " + command};
  app.allow_extras();
  std::vector<const CLI::Option*> options;
  options.reserve(arguments.size());
  for (const Argument& argument : arguments) options.push_back(declare(app, argument));
  try {
    app.parse(std::vector<std::string>{words.rbegin(), words.rend()});
  } catch (const CLI::CallForHelp&) {
    print(help);
    return false;
  } catch (const CLI::ParseError& error) {
    for (const Argument& argument : arguments) {
      const bool is_last =
          ("," + argument.name + ",").find("," + words.back() + ",") != std::string::npos;
      if (is_last && !argument.value_name.empty()) throw missing_value(argument);
    }
    throw usage_error(printable(error.what(), 200), "usage: " + usage);
  }
  refuse_leftovers(app, usage);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    std::vector<std::string> values = options[index]->results();
    if (values.empty() && is_positional(arguments[index]) && !rest->empty()) {
      values = {rest->front()};
      rest->erase(rest->begin());
    }
    store(arguments[index], values, usage);
  }
  return true;
}

InputError usage_error(const std::string& message, const std::string& hint) {
  return InputError{Place{"sim"}, message, hint};
}

std::uint64_t parse_count(const std::string& flag, const std::string& text, std::int64_t least) {
  const std::optional<std::int64_t> count = parse_integer(text);
  if (!count || *count < least) {
    throw InputError{Place{flag},
                     fmt::format("expected a whole number from {} to 2^63 - 1, not '{}'", least,
                                 printable(text)),
                     "write it as 1000000, 1_000_000 or 1e6"};
  }
  warn_if_ambiguous(text, {flag});
  return *count;
}

}  // namespace warpsim
