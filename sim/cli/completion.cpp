#include "cli/completion.h"

#include <algorithm>
#include <sstream>

#include "base/files.h"
#include "base/shipped.h"
#include "cli/command.h"
#include "simulator/simulator.h"

namespace warpsim {
namespace {

// Split as a shell would, but nothing is expanded. The last word, which may be empty, is the one
// under the cursor. "--set=x" gives two words.
std::vector<std::string> typed_words(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool ends_option = c == '=' && words.back().starts_with("--");
    if (c == '\\' && quote != '\'' && at + 1 < line.size()) {
      if (line[++at] != '\n') words.back() += line[at];
    } else if ((c == '"' || c == '\'') && (quote == 0 || quote == c)) {
      quote = quote == 0 ? c : '\0';
    } else if (quote != 0 || (c != ' ' && c != '\t' && c != '\n' && !ends_option)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

std::vector<std::string> pieces_of(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream{text};
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

// The choices of an argument whose help is only a list of them: "bash, zsh or fish".
std::vector<std::string> choices_in(const std::string& help) {
  std::vector<std::string> words = pieces_of(help, ' ');
  if (words.size() < 3 || words[words.size() - 2] != "or") return {};
  words.erase(words.end() - 2);
  for (std::size_t index = 0; index + 2 < words.size(); ++index) {
    if (!words[index].ends_with(',')) return {};
    words[index].pop_back();
  }
  return words;
}

class Completer {
 public:
  explicit Completer(std::vector<std::string> words) : words_{std::move(words)} {}

  Completions complete() {
    if (words_.size() < 2) return {};
    const bool helps = words_.size() == 3 && words_[1] == "help";
    const PolicyEntry* named = find_command(words_[1]);
    if (words_.size() == 2 || helps) {
      for (const PolicyEntry& entry : commands()) offer(entry.name, entry.doc);
      if (helps) return found_;
      if (typed().starts_with('-')) offer("--version", "Show the version");
      named = nullptr;
    }
    const auto command = make_command(*(named != nullptr ? named : find_command("run")));
    try {
      complete_arguments(command->arguments(), named != nullptr ? 2 : 1);
    } catch (const InputError&) {  // in a config or an input, and Tab is no time to tell of it
      found_.candidates.clear();
    }
    return found_;
  }

 private:
  const std::string& typed() const { return words_.back(); }

  void offer(const std::string& word, const std::string& help = {}) {
    if (word.starts_with(typed())) found_.candidates.push_back({word, help});
  }

  void complete_arguments(const std::vector<Argument>& arguments, std::size_t first) {
    std::vector<const Argument*> positionals;
    std::map<std::string, const Argument*> options;
    for (const Argument& argument : arguments) {
      if (!argument.name.starts_with('-')) {
        positionals.push_back(&argument);
        continue;
      }
      for (const std::string& name : pieces_of(argument.name, ',')) options[name] = &argument;
    }
    const auto next_positional = [&]() -> const Argument* {
      if (given_.size() < positionals.size()) return positionals[given_.size()];
      const bool more = !positionals.empty() && std::holds_alternative<std::vector<std::string>*>(
                                                    positionals.back()->target);
      return more ? positionals.back() : nullptr;
    };

    const Argument* waiting = nullptr;  // an option that lacks its value
    for (std::size_t index = first; index + 1 < words_.size(); ++index) {
      const auto option = options.find(words_[index]);
      if (waiting != nullptr) {
        waiting = nullptr;
      } else if (words_[index] == "--") {  // the rest belongs to a program
        found_.files = true;
        return;
      } else if (option == options.end()) {
        given_.push_back(words_[index]);
      } else if (!option->second->value_name.empty()) {
        waiting = option->second;
      }
    }
    if (waiting != nullptr) return offer_values(*waiting);
    if (!typed().starts_with('-') && next_positional()) return offer_values(*next_positional());
    for (const auto& option : options) offer(option.first, option.second->help);
    offer("--help", "Show the usage");
  }

  void offer_values(const Argument& argument) {
    if (argument.name == "--set") return offer_settings();
    if (argument.name == "--param") return offer_parameters();
    const std::vector<std::string> choices = choices_in(argument.help);
    for (const std::string& choice : choices) offer(choice);
    std::string kind = argument.value_name.empty() ? argument.name : argument.value_name;
    if (kind == "SWEEP") kind = given_.empty() ? "CONFIG" : "INPUT";  // in place of a file
    const auto takes = [&](const char* what) { return kind.find(what) != std::string::npos; };
    if (takes("CONFIG")) offer_shipped(Shipped::machine, "machine");
    if (takes("INPUT")) offer_shipped(Shipped::workload, "workload");
    if (takes("INPUT")) offer_shipped(Shipped::trace, "trace");
    found_.files = choices.empty() && (argument.value_name.empty() || takes("FILE") ||
                                       takes("DIR") || takes("FOLDER"));
  }

  void offer_shipped(Shipped kind, const char* help) {
    for (const std::string& name : shipped_names(kind)) offer(name, help);
  }

  // Every machine has the same keys.
  void offer_settings() {
    const Simulator simulator{Config{}};
    for (const KeyInfo& key : simulator.machine().keys) {
      const std::string start = key.name + "=";
      if (!typed().starts_with(start)) {
        offer(start, key.doc);
      } else if (std::holds_alternative<bool>(key.value)) {
        for (const char* value : {"true", "false"}) offer(start + value);
      } else {
        offer_policies(start, key.doc);
      }
    }
  }

  // The meaning of a policy's key goes on as ". lrr: its meaning. gto: its meaning".
  void offer_policies(const std::string& start, const std::string& doc) {
    const std::vector<std::string> words = pieces_of(doc, ' ');
    for (std::size_t index = 1; index < words.size(); ++index) {
      const std::string& word = words[index];
      if (!words[index - 1].ends_with('.') || !word.ends_with(':')) continue;
      offer(start + word.substr(0, word.size() - 1));
    }
  }

  void offer_parameters() {
    for (std::size_t index = 1; index < given_.size(); ++index) {
      const std::string& input = given_[index];
      const std::string path = shipped_path(Shipped::workload, input)
                                   .value_or(shipped_path(Shipped::trace, input).value_or(input));
      if (path.ends_with(".yaml") || path.ends_with(".yml")) {
        const YamlNode workload = load_yaml(path);
        for (const YamlNode& param : workload.at("params").map())
          offer(param.key + "=", param.text);
      } else if (path.ends_with(".trace")) {
        for (const std::string& line : pieces_of(read_text(path), '\n')) {
          std::istringstream stream{line};
          std::string directive, name, value;
          if (stream >> directive >> name >> value && directive == ".param")
            offer(name + "=", value);
        }
      }
    }
  }

  std::vector<std::string> words_;
  std::vector<std::string> given_;  // the positional arguments before the cursor
  Completions found_;
};

}  // namespace

Completions complete_line(const std::string& line) {
  return Completer{typed_words(line)}.complete();
}

}  // namespace warpsim
