#include "exec/device_printf.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdint>
#include <cstdio>
#include <string_view>

namespace warpsim::exec {
namespace {

constexpr int kMostPrintfArguments = 32;  // CUDA's limit
constexpr int kWidestField = 1 << 16;

// "%-8.3lld"
struct PrintfConversion {
  std::string flags;
  int width = 0;
  int precision = -1;
  int bytes = 4;  // of an integer
  char letter = 0;
};

// A device prints a decimal point, whatever locale the program around this library has set.
class PlainLocale {
 public:
  PlainLocale() = default;
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() { uselocale(callers_); }

 private:
  static locale_t plain() {
    static auto* const kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
    return kPlain;
  }

  locale_t callers_ = uselocale(plain());
};

template <typename Value>
std::string host_text(const PrintfConversion& how, std::string_view type, Value value) {
  const std::string format = fmt::format("%{}*.*{}", how.flags, type);
  const PlainLocale plain;
  const int size = std::snprintf(nullptr, 0, format.c_str(), how.width, how.precision, value);
  std::string text(std::max(size, 0), ' ');
  static_cast<void>(
      std::snprintf(text.data(), text.size() + 1, format.c_str(), how.width, how.precision, value));
  return text;
}

std::string in_field(const PrintfConversion& how, const std::string& text) {
  const bool left = how.width < 0 || how.flags.find('-') != std::string::npos;
  const std::string blanks(std::max<std::ptrdiff_t>(std::abs(how.width) - std::ssize(text), 0),
                           ' ');
  return left ? text + blanks : blanks + text;
}

class PrintfFormatter {
 public:
  PrintfFormatter(const ByteReader& read, std::string_view format, Address arguments)
      : read_{read}, rest_{format}, next_{arguments} {}

  Printed run() {
    while (!rest_.empty() && !printed_.unreadable) {
      const std::string_view start = rest_;
      std::optional<std::string> text;
      if (accept("%") != 0) {
        text = accept("%") != 0 ? "%" : convert();
      } else {
        rest_.remove_prefix(std::min(rest_.find('%'), rest_.size()));
      }
      printed_.text +=
          text ? std::string_view{*text} : start.substr(0, start.size() - rest_.size());
    }
    return printed_;
  }

 private:
  // Takes the next character if it is one of `choices`. Returns it, or else 0.
  char accept(std::string_view choices) {
    if (rest_.empty() || choices.find(rest_[0]) == std::string_view::npos) return 0;
    const char taken = rest_[0];
    rest_.remove_prefix(1);
    return taken;
  }

  std::optional<std::uint64_t> take_argument(int bytes) {
    if (printed_.arguments == kMostPrintfArguments) return std::nullopt;
    next_ = round_up<Address>(next_, bytes);
    std::uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) {
      const std::optional<std::byte> byte = read_(next_ + i);
      if (!byte) return std::nullopt;
      value |= std::to_integer<std::uint64_t>(*byte) << 8 * i;
    }
    next_ += bytes;
    ++printed_.arguments;
    return value;
  }

  int take_number() {
    if (accept("*") != 0) {
      return std::clamp(static_cast<int>(take_argument(4).value_or(0)), -kWidestField,
                        kWidestField);
    }
    int number = 0;
    while (const char digit = accept("0123456789")) {
      number = std::min(10 * number + (digit - '0'), kWidestField);
    }
    return number;
  }

  PrintfConversion take_conversion() {
    PrintfConversion how;
    while (const char flag = accept("#0+- ")) {
      if (how.flags.find(flag) == std::string::npos) how.flags += flag;
    }
    how.width = take_number();
    if (accept(".") != 0) how.precision = take_number();
    if (accept("h") != 0) {
      how.bytes = accept("h") != 0 ? 1 : 2;
    } else if (const char size = accept("lzjtL")) {
      how.bytes = 8;
      if (size == 'l') accept("l");
    }
    how.letter = accept("cspdiouxXeEfFgGaA");
    return how;
  }

  std::optional<std::string> convert() {
    const PrintfConversion how = take_conversion();
    if (how.letter == 0) return std::nullopt;
    const std::string letter(1, how.letter);
    const bool whole = letter.find_first_of("cdiouxX") == 0;
    const std::optional<std::uint64_t> bits = take_argument(whole ? std::max(how.bytes, 4) : 8);
    if (!bits) return std::nullopt;
    const int spare = 64 - 8 * how.bytes;
    switch (how.letter) {
      case 'c':
        return in_field(how, std::string(1, static_cast<char>(*bits)));
      case 'p':
        return in_field(how, *bits == 0 ? "(nil)" : fmt::format("{:#x}", *bits));
      case 's':
        return in_field(how, *bits == 0 ? "(null)" : string_at(*bits, how.precision));
      case 'd':
      case 'i':
        return host_text(how, "lld", static_cast<long long>(*bits << spare) >> spare);
      default:
        if (!whole) return host_text(how, letter, std::bit_cast<double>(*bits));
        return host_text(how, "ll" + letter,
                         static_cast<unsigned long long>(*bits << spare) >> spare);
    }
  }

  std::string string_at(Address address, int precision) {
    const Printed string =
        read_string(read_, address, precision < 0 ? std::string::npos : precision);
    printed_.unreadable = string.unreadable;
    return string.text;
  }

  const ByteReader& read_;
  std::string_view rest_;  // of the format
  Address next_;           // argument
  Printed printed_;
};

}  // namespace

Printed read_string(const ByteReader& read, Address address, std::size_t most) {
  Printed string;
  for (; string.text.size() < most; ++address) {
    const std::optional<std::byte> byte = read(address);
    if (!byte) string.unreadable = address;
    if (!byte || *byte == std::byte{0}) break;
    string.text += std::to_integer<char>(*byte);
  }
  return string;
}

Printed format_printf(const ByteReader& read, Address format, Address arguments) {
  if (format == 0) return {.arguments = -1};
  const Printed string = read_string(read, format);
  if (string.unreadable) return {.unreadable = string.unreadable};
  return PrintfFormatter{read, string.text, arguments}.run();
}

}  // namespace warpsim::exec
