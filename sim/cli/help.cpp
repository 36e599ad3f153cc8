#include "cli/help.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.h"
#include "report/text.h"

namespace warpsim {
namespace {

std::string as_table_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (c == '|') cell += '\\';
    cell += c;
  }
  return cell;
}

// The options that it shares with `sim run` are only named.
std::string section_of(const PolicyEntry& command, const std::vector<Argument>& of_run) {
  const std::vector<Argument> arguments = make_command(command)->arguments();
  std::string rows;
  std::vector<std::string> shared;
  for (const Argument& argument : arguments) {
    const auto is_the_same = [&](const Argument& other) {
      return other.name == argument.name &&
             (other.help == argument.help || argument.help == "As for `sim run`");
    };
    const std::string spelling = "`" + spelling_of(argument) + "`";
    if (command.name != "run" && std::ranges::any_of(of_run, is_the_same)) {
      shared.push_back(spelling);
    } else {
      rows += fmt::format("| {} | {} |\n", as_table_cell(spelling), as_table_cell(argument.help));
    }
  }
  std::string text = fmt::format("\n## {}\n\n{}.\n\n```\n{}\n```\n", command.name, command.doc,
                                 usage_of(command.name, arguments));
  if (!rows.empty()) text += "\n| Argument | Meaning |\n|---|---|\n" + rows;
  if (shared.empty()) return text;
  return text + fmt::format("\nAs for [`run`](#run): {}.\n", fmt::join(shared, ", "));
}

}  // namespace

std::string spelling_of(const Argument& argument) {
  std::string text = argument.name;
  if (const auto comma = text.find(','); comma != std::string::npos) text.insert(comma + 1, " ");
  return argument.value_name.empty() ? text : text + " " + argument.value_name;
}

std::string usage_of(const std::string& command, const std::vector<Argument>& arguments) {
  std::string usage = "sim " + command;
  for (const Argument& argument : arguments) {
    if (is_positional(argument)) {
      const std::string name = argument.name + (repeats(argument) ? "..." : "");
      usage += argument.required ? " " + name : " [" + name + "]";
    } else if (argument.required) {
      usage += " " + argument.name.substr(0, argument.name.find(',')) + " " + argument.value_name;
    }
  }
  const bool has_options = std::any_of(
      arguments.begin(), arguments.end(),
      [](const auto& argument) { return !is_positional(argument) && !argument.required; });
  if (has_options) usage += " [OPTIONS]";
  return takes_rest(arguments) ? usage + " [" + spelling_of(arguments.back()) + "]" : usage;
}

std::string help_of(const std::string& usage, const std::string& summary,
                    const std::vector<Argument>& arguments) {
  std::string help = "usage: " + usage + "\n\n" + wrapped("", summary + ".") + "\n";
  for (const Argument& argument : arguments) {
    help += wrapped(fmt::format("  {:<20}  ", spelling_of(argument)), argument.help);
  }
  return help;
}

std::string options_page() {
  std::string page =
      "# Options\n\n"
      "This page is the output of `sim describe --commands`. To change its words, edit the line in "
      "`sim/cli/`\nthat declares the option. [Commands](commands.md) has examples and the exit "
      "statuses.\n";
  const std::vector<Argument> of_run = make_command(*find_command("run"))->arguments();
  for (const PolicyEntry& command : commands()) page += section_of(command, of_run);
  return page;
}

}  // namespace warpsim
