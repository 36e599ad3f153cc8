// Files put together byte by byte from docs/traces.md, with none of the recorder's code. If one of
// these tests fails, users' recordings no longer replay.
#include "support/scratch.h"
#include "trace/recording.h"
#include "walk.h"

#include <zstd.h>

namespace warpsim {
namespace {

std::string octets(std::initializer_list<int> values) { return {values.begin(), values.end()}; }

std::string field(int tag, const std::string& content) {
  REQUIRE(content.size() < 128);
  return octets({tag, static_cast<int>(content.size())}) + content;
}

std::string little_endian(std::size_t value, int bytes) {
  std::string text;
  for (int byte = 0; byte < bytes; ++byte) text += static_cast<char>(value >> (8 * byte));
  return text;
}

// An offset as a number of two bytes.
std::string wide_number(std::size_t value) {
  return octets({static_cast<int>(value % 128 + 128), static_cast<int>(value / 128)});
}

// One warp of four lanes. Instruction 0 is a 4-byte load, 1 is a barrier and 2 an exit.
struct HandMade {
  std::string load = field(1, octets({1})) + field(2, octets({5})) + field(6, octets({4})) +
                     field(4, octets({3})) + field(5, octets({1, 2})) + field(64, "load");
  std::string chunk = octets({32, 0, 0, 0x80, 0x04, 8});  // global, a line: 256 + 4*lane
  std::string last = octets({0, 0});
  std::string launch = field(3, octets({4, 1, 1}));

  std::string file() const {
    std::string bytes = "WTRACE\r\n" + little_endian(1, 4);
    const auto frame = [&bytes](const std::string& content) {
      std::string packed(ZSTD_compressBound(content.size()), '\0');
      packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1));
      const std::size_t offset = bytes.size();
      bytes += little_endian(packed.size(), 4) + packed;
      return offset;
    };
    const auto control = [](int action) {
      return field(1, field(1, octets({action})) + field(2, octets({6})));
    };
    const auto kernel = frame(field(64, "hand") + field(1, load) + control(6) + control(10) + 'K');
    const std::string warp =
        octets({2}) + wide_number(frame(chunk + 'C')) + field(0, last).substr(1);
    const auto blocks = frame(field(0, warp).substr(1) + 'B');
    const auto index = frame(little_endian(blocks, 8) + little_endian(0, 4) + 'I');
    const auto directory = frame(field(1, octets({32})) + field(2, wide_number(kernel)) +
                                 field(3, field(6, wide_number(index)) + launch) + 'D');
    return bytes + little_endian(directory, 8) + "WTRACE\r\n";
  }

  Launch open() const {
    const Scratch scratch;
    return open_recording(scratch.write("hand.wtrace", file()), 32).at(0).launch;
  }
  std::string error() const {
    return error_of([this] { walk(open()); });
  }
};

TEST_CASE("A recording made by hand from the manual replays") {
  const Launch launch = HandMade{.last = octets({
                                     33, 1, 1, 1, 16, 7, 32, 1,   // again; shared, rows of two
                                     39, 1, 7, 5, 2,  2, 8,  23,  // again; local, scattered
                                     24, 2, 1, 3,  // barrier 3, after 2 pushes, 1 pop
                                     0,
                                 })}
                            .open();
  CHECK(launch.kernel->name == "hand");
  CHECK(launch.kernel->instructions.at(0).writes == std::vector<RegisterId>{1, 2});
  CHECK(launch.kernel->instructions.at(2).action == Action::exit);
  CHECK(walk(launch) ==
        std::vector<Walked>{{0, 15, 15, 0, 0, 0, false, Space::global, {256, 260, 264, 268}},
                            {0, 15, 15, 0, 0, 0, false, Space::shared, {264, 260, 280, 276}},
                            {0, 7, 5, 0, 0, 0, false, Space::local, {268, 256}},
                            {1, 7, 7, 2, 1, 3},
                            {2, 7, 7}});
}

TEST_CASE("Fields from a later version are skipped only if they cannot affect timing") {
  const std::string load = HandMade{}.load;
  CHECK(HandMade{.load = load + field(99, "remark")}.error() == "no error");
  CHECK_THAT(HandMade{.load = load + field(40, "")}.error(), has("field 40, which this warpsim"));
  CHECK_THAT(HandMade{.load = load + field(1, octets({77}))}.error(), has("action 77"));
  CHECK_THAT(HandMade{.last = octets({0x80, 1})}.error(), has("a kind of record"));
}

TEST_CASE("A copy made by hand has two records, and matrix fields must fit their action") {
  const std::string copy = field(1, octets({14})) + field(2, octets({5})) + field(6, octets({4}));
  const auto with_chunk = [&](std::initializer_list<int> bytes) {
    return HandMade{.load = copy, .chunk = octets(bytes)};
  };
  CHECK(walk(with_chunk({32, 1, 0, 0, 8, 37, 1, 3, 0, 0, 0x80, 0x04, 8}).open()).at(1) ==
        Walked{0, 15, 3, 0, 0, 0, false, Space::global, {256, 260}});
  CHECK_THAT(with_chunk({32, 1, 0, 0, 8}).error(), has("a copy has no source"));
  CHECK_THAT(with_chunk({32, 0, 0, 0, 8}).error(), has("records do not match"));
  CHECK_THAT(HandMade{.load = copy + field(5, octets({1}))}.error(), has("a copy has a result"));

  const std::string product = field(1, octets({11})) + field(2, octets({7}));
  const auto with_matrix = [&](std::initializer_list<int> numbers) {
    return HandMade{.load = product + field(13, octets(numbers)), .chunk = octets({0})};
  };
  const Launch nvfp4 = with_matrix({16, 8, 64, 9, 9, 3, 0, 3, 1}).open();
  CHECK(nvfp4.kernel->instructions.at(0).matrix.value_or(MatrixOperation{}).type() ==
        TensorType::nvfp4);
  CHECK_THAT(with_matrix({16, 0, 16, 0, 0, 3, 0, 0, 0}).error(), has("a matrix is empty"));
  CHECK_THAT(HandMade{.load = product}.error(), has("product is incomplete"));
  CHECK_THAT(HandMade{.load = copy + field(1, octets({12}))}.error(),
             has("matrices is incomplete"));
}

TEST_CASE("Impossible content is refused, though its frames are sound") {
  const auto with_chunk = [](std::initializer_list<int> bytes) {
    return HandMade{.chunk = octets(bytes)}.error();
  };
  CHECK_THAT(with_chunk({}), has("a chunk is empty"));
  CHECK_THAT(with_chunk({0}), has("does not match its instruction"));
  CHECK_THAT(with_chunk({33, 2, 0, 0, 0, 0}), has("does not match its instruction"));
  CHECK_THAT(with_chunk({1, 6}), has("instruction is missing"));
  CHECK_THAT(with_chunk({1, 1}), has("instruction is missing"));
  CHECK_THAT(with_chunk({32, 0, 0, 0, 4}), has("misaligned"));
  CHECK_THAT(with_chunk({32, 0, 2, 0, 8, 8, 2}), has("misaligned"));
  CHECK_THAT(with_chunk({32, 0, 1, 0, 8, 8, 7}), has("a row is too long"));
  CHECK_THAT(with_chunk({32, 9}), has("memory space 9"));
  CHECK_THAT(with_chunk({32, 0, 0, 0x80}), has("a number does not end"));
  CHECK_THAT(with_chunk({2, 16}), has("lanes are impossible"));
  CHECK_THAT(with_chunk({6, 1, 2}), has("lanes are impossible"));
  CHECK_THAT(HandMade{.last = octets({64})}.error(), has("a warp is cut short"));
  CHECK_THAT(HandMade{.last = octets({16, 16})}.error(), has("a bad barrier"));

  const std::string load = HandMade{}.load;
  CHECK_THAT(HandMade{.load = load + field(6, octets({3}))}.error(), has("power of two"));
  CHECK_THAT(HandMade{.load = load + field(2, octets({0}))}.error(), has("wrong pipe"));
  CHECK_THAT(HandMade{.load = load + field(65, octets({1, 1}))}.error(), has("file is missing"));
  CHECK_THAT(HandMade{.launch = field(3, octets({0, 1, 1}))}.error(), has("a launch is empty"));
  CHECK_THAT(HandMade{.launch = field(3, octets({64, 1, 1}))}.error(), has("damaged"));
  CHECK_THAT(HandMade{.launch = field(1, octets({1}))}.error(), has("kernel is missing"));
  CHECK_THAT(HandMade{.launch = field(2, octets({64, 64, 1}))}.error(), has("match its grid"));
}

}  // namespace
}  // namespace warpsim
