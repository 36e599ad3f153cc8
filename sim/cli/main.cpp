// `sim`: picks the command, and turns whatever it throws into a message and an exit status.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <new>

#include "base/shipped.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/heap.h"
#include "cli/run_sim.h"
#include "cli/signals.h"

namespace warpsim {
namespace {

std::string overview() {
  std::string text =
      "warpsim simulates a kernel on a GPU, and tells how long it takes and why.\n\n"
      "usage: sim CONFIG INPUT [OPTIONS]     the same as `sim run`\n"
      "       sim COMMAND ...                `sim COMMAND --help` says more\n"
      "       sim --version\n\n";
  for (const PolicyEntry& command : commands()) {
    text += wrapped(fmt::format("  {:<12}", command.name), command.doc);
  }
  return text +
         "\nFor example:\n"
         "  sim describe\n"
         "  sim rtx4090 sgemm_tiled\n"
         "  sim rtx4090 saxpy --set sm.count=64 --param n=1e6 --json results.json\n";
}

// The first word of the short form is a machine, a path or an option. Any other is a slip.
void refuse_unknown_command(const std::string& word) {
  if (word.starts_with('-') || word.find_first_of("./") != std::string::npos ||
      shipped_path(Shipped::machine, word) || access(word.c_str(), F_OK) == 0) {
    return;
  }
  if (shipped_path(Shipped::workload, word) || shipped_path(Shipped::trace, word)) {
    throw usage_error(fmt::format("'{}' is an input, and the machine comes first", word),
                      "try `sim rtx4090 " + word + "`");
  }
  std::vector<std::string> known = shipped_names(Shipped::machine);
  for (const PolicyEntry& command : commands()) known.push_back(command.name);
  const std::string hint = did_you_mean(word, known);
  throw usage_error(
      fmt::format("unknown command or machine '{}'", printable(word)),
      hint.empty() ? "`sim --help` lists commands and `sim describe` machines" : hint);
}

ExitStatus run_command(const PolicyEntry& entry, const std::vector<std::string>& words) {
  const std::unique_ptr<Command> command = make_command(entry);
  if (!parse_arguments(entry.name, entry.doc, command->arguments(), words)) {
    return ExitStatus::success;
  }
  return command->run();
}

ExitStatus dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    print_error(overview());
    return ExitStatus::bad_input;
  }
  if (words.front() == "help") {  // `sim help run` is `sim run --help`
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::string& first = words.front();
  if (first == "--help" || first == "-h" || first == "--version") {
    print(first == "--version" ? "warpsim " + version() + "\n" : overview());
    return ExitStatus::success;
  }
  if (words.size() == 1 && first.starts_with('-')) {
    throw usage_error(fmt::format("unknown option '{}'", printable(first)),
                      did_you_mean(first, {"--help", "--version"}));
  }
  if (const PolicyEntry* command = find_command(first)) {
    return run_command(*command, {words.begin() + 1, words.end()});
  }
  refuse_unknown_command(first);
  return run_command(*find_command("run"), words);
}

ExitStatus dispatch_and_report(std::vector<std::string> words) {
  try {
    return dispatch(std::move(words));
  } catch (const InputError& error) {
    if (interrupted()) return ExitStatus::interrupted;  // Ctrl-C also stops a compiler, which fails
    print_error(error.what());
    print_error("\n");
    return ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    print_error(
        "sim: error: this computer has run out of memory\n"
        "  hint: try a smaller input or machine\n");
    return ExitStatus::bad_input;
  } catch (const std::filesystem::filesystem_error& error) {  // such as a folder that has gone
    print_error(fmt::format("sim: error: {}\n", printable(error.what(), 400)));
    return ExitStatus::bad_input;
  } catch (const std::exception& error) {
    print_error("sim: internal error, which is a bug in warpsim: ");
    print_error(error.what());
    print_error("\n");
    return ExitStatus::internal_error;
  }
}

}  // namespace

int run_sim(std::vector<std::string> words) {
  handle_signals();
  return static_cast<int>(dispatch_and_report(std::move(words)));
}

}  // namespace warpsim

int main(int argc, char** argv) {
  warpsim::put_heap_on_huge_pages();
  warpsim::prepare_standard_streams();
  return warpsim::run_sim({argv + std::min(argc, 1), argv + argc});
}
