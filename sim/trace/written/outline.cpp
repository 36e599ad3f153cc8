#include "trace/written/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "trace/written/trace_size.h"

namespace warpsim {
namespace {

// Comments and tabs become spaces, so that every column stays where it was.
void blank_comments(std::string& text, const std::string& file) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\t' || text[at] == '\r') text[at] = ' ';
    if (text[at] != '/') continue;
    std::size_t end = at;
    if (text[at + 1] == '/') end = std::min(text.find('\n', at), text.size());
    if (text[at + 1] == '*') {
      end = text.find("*/", at + 2);
      if (end == std::string::npos) {
        const auto before = std::ranges::count(std::string_view{text}.substr(0, at), '\n');
        throw InputError{{file, static_cast<int>(before) + 1}, "this comment is never closed"};
      }
      end += 2;
    }
    for (std::size_t inside = at; inside < end; ++inside) {
      if (text[inside] != '\n') text[inside] = ' ';
    }
  }
}

class Outliner {
 public:
  Outliner(std::string_view text, const std::string& file) : text_{text}, file_{file} {}

  // Reading them all first would take half a gigabyte.
  void refuse_too_many_instructions() {
    TraceSize size;
    for (Fragment line = next_line(); !line.empty(); line = next_line()) {
      if (line.text[0] != '.') size.add(line);
    }
  }

  std::vector<TraceLine> read_all() {
    read_version();
    std::vector<TraceLine> lines;
    const Fragment closer = read_body(lines, 0);
    if (!closer.empty()) closer.fail(fmt::format("this {} has nothing to close", closer.text));
    return lines;
  }

 private:
  // The next line that is not blank; empty at the end of the file.
  Fragment next_line() {
    while (!text_.empty()) {
      const std::size_t end = std::min(text_.find('\n'), text_.size());
      Fragment line = Fragment{text_.substr(0, end), &file_, ++line_}.part(0);
      text_.remove_prefix(std::min(end + 1, text_.size()));
      if (line.text.ends_with(';')) line = line.part(0, line.text.size() - 1);
      if (!line.empty()) return line;
    }
    return {{}, &file_, std::max(line_, 1)};
  }

  void read_version() {
    const Fragment line = next_line();
    if (!line.text.starts_with(".trace ")) line.fail("a trace starts with the line '.trace 1'");
    const Fragment version = line.first_word().second;
    if (version.text != "1") {
      version.fail(fmt::format("unknown trace version '{}'", printable(version.text)),
                   "this warpsim reads '.trace 1'");
    }
  }

  // Returns the .end or .else that it stopped at; empty at the end of the file.
  Fragment read_body(std::vector<TraceLine>& lines, int depth) {
    for (;;) {
      const Fragment whole = next_line();
      if (whole.empty()) return whole;
      const bool directive = whole.text[0] == '.';
      const auto [word, rest] = directive ? split_directive(whole) : whole.first_word();
      if (word.text == ".end" || word.text == ".else") {
        if (!rest.empty()) rest.fail(fmt::format("nothing may follow {} on its line", word.text));
        return word;
      }
      lines.push_back({whole, word, rest});
      if (directive && word.text != ".param") read_construct(lines.back(), depth + 1);
    }
  }

  static std::pair<Fragment, Fragment> split_directive(const Fragment& line) {
    static const std::vector<std::string> kDirectives = {".param", ".kernel", ".repeat", ".unroll",
                                                         ".if",    ".else",   ".end"};
    std::size_t end = 1;
    while (end < line.text.size() && is_name_character(line.text[end])) ++end;
    const Fragment word = line.part(0, end);
    if (word.text == ".trace") word.fail("'.trace' belongs on the first line alone");
    if (std::ranges::find(kDirectives, word.text) == kDirectives.end()) {
      word.fail(fmt::format("unknown directive '{}'", printable(word.text)),
                word.text == ".reg" ? "registers need no declaration"
                                    : did_you_mean(word.text, kDirectives));
    }
    return {word, line.part(end)};
  }

  void read_construct(TraceLine& line, int depth) {
    if (depth > kMaxTraceNesting) {
      line.word.fail(fmt::format("directives nest more than {} deep", kMaxTraceNesting));
    }
    line.end = read_body(line.body, depth);
    if (line.word.text == ".if" && line.end.text == ".else") {
      line.end = read_body(line.otherwise, depth);
    }
    if (line.end.empty()) line.word.fail(fmt::format("this {} has no .end", line.word.text));
    if (line.end.text == ".else") {
      line.end.fail("this .else has no .if",
                    fmt::format("the {} of line {} is still open", line.word.text, line.word.line));
    }
  }

  std::string_view text_;
  const std::string& file_;
  int line_ = 0;
};

}  // namespace

std::vector<TraceLine> outline_trace(std::string& text, const std::string& file) {
  blank_comments(text, file);
  Outliner{text, file}.refuse_too_many_instructions();
  return Outliner{text, file}.read_all();
}

}  // namespace warpsim
