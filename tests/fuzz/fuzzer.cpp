// What libFuzzer calls: `fuzzer --target=NAME CORPUS [its own flags]`. tools/fuzz runs it.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <random>

#include "base/error.h"
#include "base/used_files.h"
#include "fuzz/target.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace warpsim::fuzz {
namespace {

Target chosen;
Seeds seeds;

// clang-format off
constexpr std::array kEdges{
    "0", "1", "-1", "2", "3", "4", "7", "8", "16", "31", "32", "33", "63", "64", "255", "256", "1024",
    "65535", "65536", "2147483647", "2147483648", "-2147483648", "4294967295", "4294967296",
    "0x7fffffffffffffff", "0x8000000000000000", "0xfffffffffffffff0", "1e308", "1e-320"};
// clang-format on

struct Part {
  std::size_t start;
  std::size_t size;
};

// Some run of characters that `belongs` accepts.
template <typename Belongs>
Part any_part(const std::string& text, std::minstd_rand& random, Belongs belongs) {
  auto start = std::find_if(text.begin() + random() % (text.size() + 1), text.end(), belongs);
  while (start != text.begin() && belongs(start[-1])) --start;
  return {static_cast<std::size_t>(start - text.begin()),
          static_cast<std::size_t>(std::find_if_not(start, text.end(), belongs) - start)};
}

// Changed bytes seldom get past a parser, so this changes whole numbers, words and statements.
void mutate_text(std::string& text, std::minstd_rand& random) {
  const auto in_number = [](unsigned char c) { return std::isdigit(c) != 0; };
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '%'; };
  const auto in_statement = [](char c) { return c != '\n' && c != ';'; };
  const std::string other = random() % 3 == 0 ? text : seeds[random() % seeds.size()];
  const auto kind = random() % 5;
  if (kind == 0) {
    const Part number = any_part(text, random, in_number);
    text.replace(number.start, number.size, kEdges[random() % kEdges.size()]);
  } else if (kind <= 2) {
    const Part to = any_part(text, random, in_word);
    const Part from = any_part(other, random, in_word);
    text.replace(to.start, to.size, other, from.start, from.size);
  } else {
    const Part to = any_part(text, random, in_statement);
    const Part from = any_part(other, random, in_statement);
    text.replace(to.start, kind == 3 ? 0 : to.size + 1, other, from.start, from.size + 1);
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  for (const auto& [name, target] : targets()) {
    if (*count > 2 && (*words)[1] == "--target=" + name) chosen = target;
  }
  if (chosen.run == nullptr) {
    for (const auto& target : targets()) fmt::print("{}\n", target.first);
    std::exit(*count > 1 ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  seeds = chosen.seeds();
  const std::filesystem::path corpus = (*words)[2];
  if (std::filesystem::is_directory(corpus) && std::filesystem::is_empty(corpus)) {
    for (const std::string& seed : seeds) std::ofstream{corpus / digest_of(seed)} << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    chosen.run({data, size});
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random{seed};
  std::string text(data, data + size);
  const bool binary = std::ranges::count(text, '\0') > 2;
  if (binary || random() % 3 == 0) return LLVMFuzzerMutate(data, size, most);
  mutate_text(text, random);
  return text.copy(reinterpret_cast<char*>(data), most);
}

}  // namespace warpsim::fuzz
