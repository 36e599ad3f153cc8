// Text to YamlNode, with guards against what yaml-cpp misreads or takes without limit.
#include <fmt/core.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>
#include <span>
#include <sstream>
#include <utility>

#include "base/files.h"
#include "base/units.h"
#include "base/yaml_builder.h"

namespace warpsim {
namespace {

constexpr std::int64_t kLargestYaml = 32 * kMiB;

// yaml-cpp holds all the tokens of whatever may yet turn out to be a key, at 200 bytes each. So
// this ends the text early where the parser reads far without giving the builder anything.
class RationedText final : public std::streambuf {
 public:
  static constexpr std::int64_t kRation = 4 * kMiB;
  static constexpr std::int64_t kCostOfMark = 16;  // a character that may start a token

  RationedText(std::string& text, const YamlBuilder& builder)
      : end_{text.data() + text.size()}, builder_{builder} {
    setg(text.data(), text.data(), text.data());
  }

  bool ended_early() const { return spent_ > kRation; }

 private:
  int_type underflow() override {
    if (egptr() == end_ || ended_early()) return traits_type::eof();
    if (std::exchange(weight_, builder_.weight()) != builder_.weight()) spent_ = 0;
    setg(eback(), gptr(), gptr() + std::min<std::ptrdiff_t>(end_ - gptr(), 4 * kKiB));
    for (const char c : std::string_view{gptr(), egptr()}) {
      spent_ += kMarks.find(c) != std::string_view::npos ? kCostOfMark : 1;
    }
    return traits_type::to_int_type(*gptr());
  }

  static constexpr std::string_view kMarks = ",[]{}:&*!?\"'#";

  char* end_;
  const YamlBuilder& builder_;
  std::size_t weight_ = 0;
  std::int64_t spent_ = 0;
};

// YAML forbids tabs as indentation, and yaml-cpp misreads some of them without a word. On a line
// that it has refused, a no-break space is another cause that nobody would see.
void refuse_unseen_blanks(const std::string& text, const YamlBuilder& builder, int refused_line) {
  if (refused_line == 0 && text.find('\t') == std::string::npos) return;
  std::istringstream lines{text};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t content = line.find_first_not_of(" \t");
    const std::size_t tab = line.find('\t');
    const bool is_refused = number == refused_line;
    if (tab < content && (tab == 0 || is_refused) && !builder.is_in_brackets(number) &&
        content != std::string::npos && line.find_first_of("#]}") != content) {
      throw InputError{{{}, number, static_cast<int>(tab) + 1},
                       "a tab is used for indentation",
                       "YAML needs spaces"};
    }
    if (number > refused_line) continue;
    // After a colon it makes the key a text, which is refused only with the next key.
    const std::size_t space = line.find("\xc2\xa0");
    if (space >= line.find('#') || !(is_refused || line.substr(0, space).ends_with(':'))) continue;
    throw InputError{{{}, number, static_cast<int>(space) + 1},
                     "invalid YAML: this is a no-break space",
                     "type a plain space in its place"};
  }
}

// yaml-cpp refuses a tab even on a line that has nothing else.
void turn_idle_tabs_to_spaces(std::string& text) {
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const auto line = std::span{text}.subspan(start, end - start);
    if (std::ranges::all_of(line, [](char c) { return c == ' ' || c == '\t'; }))
      std::ranges::fill(line, ' ');
    start = end + 1;
  }
}

// Two additions steer yaml-cpp. After "--- ", a document in JSON cannot be a key, so it is read a
// value at a time. And only on a last line without an end does it notice a quote left open.
YamlNode parse_without_file(const std::string& text) {
  const std::string lead = text.starts_with('{') || text.starts_with('[') ? "--- " : "";
  std::string steered = lead + text;
  turn_idle_tabs_to_spaces(steered);
  if (text.ends_with(' ') || text.ends_with('\t')) steered += '\n';
  if (steered.ends_with('\n')) steered += '#';
  YamlBuilder builder{steered, static_cast<int>(lead.size())};
  RationedText rationed{steered, builder};
  try {
    std::istream input{&rationed};
    YAML::Parser parser{input};
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    if (!rationed.ended_early()) {
      if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
        throw InputError{builder.last_place(), "invalid YAML: a quote after this is never closed"};
      }
      const Place place = builder.place_of(error.mark);
      refuse_unseen_blanks(text, builder, place.line);
      throw InputError{place, "invalid YAML: " + printable(error.msg),
                       error.msg == YAML::ErrorMsg::MAP_VALUE
                           ? "check the indentation, and put a value that has ': ' in quotes"
                           : ""};
    }
  }
  if (rationed.ended_early()) {
    throw InputError{builder.last_place(),
                     fmt::format("one value or comment here has more than {}, or {} marks",
                                 format_bytes(RationedText::kRation),
                                 RationedText::kRation / RationedText::kCostOfMark),
                     "keep bulk data in a raw or .npy file"};
  }
  refuse_unseen_blanks(text, builder, 0);
  return std::move(builder.root());
}

void name_file(YamlNode& node, const std::string& file) {
  node.place.file = file;
  if (node.key_place.line > 0) node.key_place.file = file;
  for (YamlNode& child : node.children) name_file(child, file);
}

}  // namespace

YamlNode parse_yaml(const std::string& text, const std::string& file) {
  try {
    YamlNode root = parse_without_file(text);
    name_file(root, file);
    return root;
  } catch (const InputError& error) {
    throw InputError{
        {file, error.place().line, error.place().column}, error.message(), error.hint()};
  }
}

YamlNode load_yaml(const std::string& path, const Place& from) {
  return parse_yaml(read_text(path, from, kLargestYaml), path);
}

}  // namespace warpsim
