#include "trace/accelsim/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/notation.h"
#include "trace/warp_block.h"

namespace warpsim::accelsim {
namespace {

int read_version(Words& value) {
  if (value.take("1.2")) return 1;
  for (const int known : {3, 4, 5, 6}) {
    if (value.take(std::to_string(known))) return known;
  }
  throw BadLine{
      fmt::format("unknown tracer version '{}'", printable(value.rest())),
      "the known ones are 1.2, 3, 4, 5 and 6; forks of the tracer have their own formats"};
}

Dim3 read_shape(const Words& value, const char* what, double most) {
  const Dim3 shape = read_three(value);
  const double count = 1.0 * shape.x * shape.y * shape.z;
  if (count == 0) throw BadLine{fmt::format("a dimension of the {} is 0", what)};
  if (count > most) throw BadLine{fmt::format("the {} is too large", what)};
  return shape;
}

// Other keys, such as the kernel's id, play no part.
void read_key(std::string_view key, Words value, Header& header) {
  if (key == "kernel name") {
    header.name = value.rest();
  } else if (key == "grid dim") {
    header.grid = read_shape(value, "grid", 0x1p63);
  } else if (key == "block dim") {
    header.block = read_shape(value, "block", kMaxBlockThreads);
  } else {
    if (key == "shmem") {
      header.shared_bytes = value.count("a number of bytes", INT32_MAX);
    } else if (key == "nregs") {
      header.registers = static_cast<int>(value.count("a number of registers", UINT16_MAX));
    } else if (key == "binary version") {
      header.binary_version = static_cast<int>(value.count("a version such as 80", UINT16_MAX));
    } else if (key == "cuda stream id") {
      header.stream = value.integer("a stream's number");
    } else if (key == "shmem base_addr") {
      header.shared_base = value.hex("an address");
    } else if (key == "local mem base_addr") {
      header.local_base = value.hex("an address");
    } else if (key == "accelsim tracer version") {
      header.tracer_version = read_version(value);
    } else if (key == "enable lineinfo") {
      header.has_source_lines = value.count("0 or 1", 1) == 1;
    } else {
      return;
    }
    value.expect_end();
  }
}

}  // namespace

Dim3 read_three(const Words& words) {
  std::string_view text = words.rest();
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  std::string spaced{text};
  std::ranges::replace(spaced, ',', ' ');
  Words numbers{spaced};
  Dim3 three;
  for (std::uint32_t* part : {&three.x, &three.y, &three.z}) {
    *part = numbers.count("three numbers, as in 4,1,1", UINT32_MAX);
  }
  numbers.expect_end();
  return three;
}

Header read_header(Lines& lines) {
  constexpr int kMostLines = 1000;
  Header header;
  std::set<std::string> given;
  int keys = 0;
  for (std::string_view line; lines.next(line);) {
    line = Words{line}.rest();
    if (line.empty()) continue;
    if (!line.starts_with('-')) {
      lines.put_back();
      break;
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
      throw InputError{lines.place(), "a line of the header is written '-key = value'"};
    }
    const std::string key{Words{line.substr(1, equals - 1)}.rest()};
    try {
      read_key(key, Words{line.substr(equals + 1)}, header);
    } catch (const BadLine& bad) {
      throw InputError{lines.place(), bad.what(), bad.hint};
    }
    if (!given.insert(key).second) {
      warn_at(lines.place(),
              fmt::format("'-{}' is given twice, and the last one holds", printable(key)));
    }
    if (++keys > kMostLines) {
      throw InputError{lines.place(), fmt::format("a header has at most {} lines", kMostLines)};
    }
  }
  if (given.empty()) {
    throw InputError{
        {lines.place().file, 1},
        "this is not a kernel's trace from Accel-Sim",
        "one starts with '-kernel name = ', as ASCII text that xz may have compressed"};
  }
  for (const char* needed : {"kernel name", "grid dim", "block dim", "shmem", "nregs"}) {
    if (given.contains(needed)) continue;
    throw InputError{lines.place(), fmt::format("the header lacks '-{} = '", needed)};
  }
  return header;
}

}  // namespace warpsim::accelsim
