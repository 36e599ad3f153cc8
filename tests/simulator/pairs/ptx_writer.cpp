#include "simulator/pairs/ptx_writer.h"

#include <fmt/core.h>

#include <cctype>

namespace warpsim {

PtxWriter::Names PtxWriter::write(std::string_view phrase, Names names) {
  for (const char letter : "  " + expand(phrase, names)) {
    body_ += letter;
    if (letter == ';') body_ += "\n ";
  }
  if (body_.back() == ' ') body_.pop_back();
  if (body_.back() != '\n') body_ += '\n';
  return names;
}

std::string PtxWriter::expand(std::string_view phrase, Names& names) {
  std::string text;
  for (std::size_t at = 0; at < phrase.size(); ++at) {
    if (phrase[at] == '$') {
      text += name_for(phrase[++at], names);
    } else if (phrase.substr(at, 2) == "[[" || phrase.substr(at, 2) == "]]") {
      text += phrase[++at] == '[' ? '{' : '}';
    } else if (phrase[at] == '{') {
      std::vector<std::string_view> choices;
      while (phrase[at] != '}') {
        const std::size_t first = at + 1;
        at = phrase.find_first_of("|}", first);
        choices.push_back(phrase.substr(first, at - first));
      }
      text += expand(dice_.among(choices), names);
    } else {
      text += phrase[at];
    }
  }
  return text;
}

std::string PtxWriter::name_for(char letter, Names& names) {
  if (names.contains(letter)) return names[letter];
  if (letter == 'L') return names[letter] = new_label();
  if (letter == 'n') return std::to_string(dice_.between(0, 31));
  if (letter == 'i' && dice_.percent(40)) {
    const auto any = static_cast<std::int32_t>(dice_.bits());
    return std::to_string(dice_.among({0, 1, -1, 4, 7, 256, any, any}));
  }
  const auto kind = static_cast<char>(std::tolower(letter));
  if (kind == 'r' || kind == 'i') return fmt::format("%r{}", dice_.between(0, words_ - 1));
  if (kind == 'd' || kind == 'f' || kind == 'p')
    return fmt::format("%{}{}", kind, dice_.between(0, kOthers - 1));
  const char* type = letter == 'q' ? "pred" : std::isdigit(letter) != 0 ? "b32" : "b64";
  names[letter] = fmt::format("%t{}", made_++);
  registers_ += fmt::format("  .reg .{} {};\n", type, names[letter]);
  return names[letter];
}

void PtxWriter::fill_variables() {
  for (int i = 0; i < words_; ++i) {
    const auto factor = static_cast<std::uint32_t>(dice_.bits());
    write(fmt::format("mad.lo.u32 %r{}, %global, {}, %turns;", i, factor));
  }
  for (int i = 0; i < kOthers; ++i) {
    write("mul.wide.u32 %d$x, $r, $r; cvt.rn.f32.s32 %f$x, $r; setp.lt.s32 %p$x, $r, 0;",
          {{'x', std::to_string(i)}});
  }
}

void PtxWriter::hash_variables() {
  for (int i = 0; i < words_; ++i) write(fmt::format("mad.lo.u32 %hash, %hash, 33, %r{};", i));
  for (int i = 0; i < kOthers; ++i) {
    write(
        "mov.b64 [[$0, $1]], %d$x; mov.b32 $2, %f$x; mad.lo.u32 $3, $0, 33, $1; xor.b32 $4, $3, "
        "$2; "
        "mad.lo.u32 %hash, %hash, 33, $4; @%p$x not.b32 %hash, %hash;",
        {{'x', std::to_string(i)}});
  }
}

std::string PtxWriter::text() const {
  return fmt::format(
      "  .reg .b32 %r<{0}>;\n  .reg .b64 %d<{1}>;\n  .reg .f32 %f<{1}>;\n  .reg .pred "
      "%p<{1}>;\n{2}{3}",
      words_, kOthers, registers_, body_);
}

}  // namespace warpsim
