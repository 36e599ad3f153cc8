// Small inputs that would take all the time or memory there is.
#include <fmt/core.h>

#include "base/files.h"
#include "base/units.h"
#include "driver/fat_binaries.h"
#include "fuzz/accelsim_files.h"
#include "fuzz/outcome.h"
#include "trace/wtrace/frames.h"

namespace warpsim::fuzz {
namespace {

constexpr int kDeep = 100'000;

// `part` may have {0} for a count from 0.
std::string repeated(int count, const std::string& part) {
  std::string text;
  for (int k = 0; k < count; ++k) text += fmt::format(fmt::runtime(part), k);
  return text;
}

// Each of its blocks stands for 128 KiB of one byte.
std::string zstd_run(char byte, std::uint64_t mebibytes) {
  std::string frame = "\x28\xb5\x2f\xfd\xc0\x38";
  put_fixed(frame, mebibytes * kMiB, 8);
  for (std::uint64_t left = 8 * mebibytes; left-- > 0; frame += byte) {
    put_fixed(frame, 128 * kKiB << 3 | 2 | (left == 0 ? 1 : 0), 3);
  }
  return frame;
}

TEST_CASE("Deep nesting and long chains are refused in every language") {
  const std::string open(kDeep, '(');
  CHECK_THAT(outcome("ptx", std::string(kDeep, '{')), has("nest more than 64 deep"));
  CHECK_THAT(outcome("ptx", "mov.u32 %r0, " + std::string(kDeep, '~')), has("more than 64 deep"));
  CHECK_THAT(outcome("ptx", ".global .b8 g" + repeated(100, "[1]")), has("fewer dimensions"));
  CHECK_THAT(outcome("ptx", ".global .b8 g[1] = " + std::string(kDeep, '{')), has("a number"));
  CHECK_THAT(outcome("ptx", repeated(10'001, "bra l{0};") + repeated(10'001, "l{0}: ret;")),
             has("branches and loops nest more than 10000 deep"));
  CHECK_THAT(outcome("trace", repeated(100, ".if 1\n.repeat 2\n")), has("more than 64 deep"));
  CHECK_THAT(outcome("trace", ".if " + open + "\n.end"), has("more than 200 deep"));
  for (const std::string& text : {open, repeated(3000, "n+"), repeated(300, "n?n:")}) {
    for (const char* blanks : {"", " ", "  "}) {  // which choose the language
      CHECK_THAT(outcome("expression", text + blanks), has("more than 200 deep"));
    }
  }
}

TEST_CASE("PTX may not expand to far more than its size") {
  const std::string function = ".func f(.param .b8 x[65536]) { ret; }";
  for (const std::string& text : {
           std::string{".global .b8 g[2][200000000] = {{1}, {1}};"},
           ".global .b8 " + std::string(kDeep, 'g') + "<1024>;",
           repeated(70, ".param .b8 a{0}[65536];"),
           function + repeated(40, ".param .b8 a{0}[65536];") + repeated(30, "call f, (a0);"),
           repeated(62, ".param .b8 a{0}[65536];") + "l: t: .branchtargets " + repeated(999, "l,") +
               "l;" + repeated(9, "brx.idx %t, t;"),
       }) {
    CHECK_THAT(outcome("ptx", text), has("expands to far more than its own size"));
  }
}

TEST_CASE("A trace that would unroll too far is refused before it does") {
  // The line that is named is the first .unroll, and no instruction's.
  CHECK_THAT(outcome("trace", ".unroll 1000\n.unroll 1000\nexit\nexit\n.end\n.end"),
             has("t.trace:3:1: error: the trace is over"));
  CHECK_THAT(outcome("trace", ".unroll 2 i\n.unroll i << 40\nexit\n.end\n.end"),
             has("t.trace:4:1: error: the trace is over"));
}

TEST_CASE("A compressed trace that expands without end is refused") {
  const std::string start = xz_of(kernel_header());
  const std::string comments = xz_of(repeated(64, "#" + std::string(16 * kKiB, ' ') + "\n"));
  std::string endless = start;
  for (int k = 0; k < 1000; ++k) endless += comments;
  CHECK_THAT(outcome("accelsim", endless), has("16 MiB of text in a row hold no instruction"));

  const std::string block = grouped(kExitLine).substr(kernel_header().size());
  CHECK_THAT(outcome("accelsim", start + xz_of(repeated(100, block) + "never read\n")),
             has("block 0 is in this trace twice"));
  CHECK_THAT(outcome("accelsim", tracez_of(zstd_run('a', 4096))), has("longer than 1 MiB"));
}

TEST_CASE("Only a modest frame or fat binary may be compressed without limit") {
  std::string entry = driver::fat_entry(1, 80, zstd_run('a', 900));
  driver::put_field<std::uint64_t>(entry, 40, 0x8000);
  driver::put_field(entry, 56, 900 * kMiB);
  CHECK_THAT(outcome("fat_binary", driver::fat_binary_of(entry)), has("expand to 900 MiB"));

  const std::string path = scratch().path("large.wtrace");
  FrameWriter writer{path};
  writer.commit(writer.write(FrameKind::directory, std::string(33 * kMiB, 'a')));
  FrameReader reader{path};
  CHECK(reader.read_cached(reader.directory(), FrameKind::directory).size() == 33 * kMiB);

  const std::string good = read_bytes(path);
  const std::string frame = zstd_run('D', 200);
  std::string bad = good.substr(0, reader.directory());
  put_fixed(bad, frame.size(), 4);
  CHECK_THAT(outcome("recording", bad + frame + good.substr(good.size() - 16)),
             has("a frame expands too far"));
}

}  // namespace
}  // namespace warpsim::fuzz
