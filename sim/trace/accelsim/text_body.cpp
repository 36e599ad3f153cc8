// The two layouts in text. A grouped file has, for each block:
//
//   #BEGIN_TB
//   thread block = 0,0,0
//   warp = 0                 these three for each warp
//   insts = 17
//   <17 lines>
//   #END_TB
//
// In an ungrouped one, each line starts with its block and warp.
#include <fmt/core.h>

#include <algorithm>

#include "trace/accelsim/bodies.h"

namespace warpsim::accelsim {
namespace {

constexpr const char* kCutShortHint = "was the file cut short?";

class TextBody {
 public:
  TextBody(Lines& lines, LaunchReader& launch) : lines_{lines}, launch_{launch} {}

  void read() {
    if (advance() && !words_.rest().starts_with("#BEGIN_TB")) return read_ungrouped();
    for (; !words_.empty(); advance()) read_block();
  }

 private:
  // To the next line that is neither blank nor a comment.
  bool advance() {
    for (std::string_view line; lines_.next(line);) {
      words_ = Words{line};
      if (words_.empty()) continue;
      const std::string_view text = words_.rest();
      if (text[0] != '#' || text == "#BEGIN_TB" || text == "#END_TB") return true;
    }
    if (lines_.stopped_at_nul()) throw BadLine{"the text ends at a NUL byte", kCutShortHint};
    words_ = Words{""};
    return false;
  }

  void advance_in_block() {
    if (!advance()) throw BadLine{"the file ends inside a block, with no #END_TB", kCutShortHint};
  }

  void expect_key(std::string_view key) {
    words_.expect(key);
    words_.expect("=");
  }

  std::uint64_t read_count(std::string_view key) {
    expect_key(key);
    const std::uint64_t count = words_.count("a number", INT64_MAX);
    words_.expect_end();
    return count;
  }

  void read_block() {
    words_.expect("#BEGIN_TB");
    advance_in_block();
    expect_key("thread block");
    OpenBlock block{launch_.index_of(read_three(words_))};
    for (advance_in_block(); !words_.take("#END_TB"); advance_in_block()) {
      if (!words_.take("cluster")) read_warp(block);
    }
    launch_.close(block);
  }

  void read_warp(OpenBlock& block) {
    if (!block.warps.empty() && words_.at_number()) {
      throw BadLine{"the warp has more lines than its 'insts' says"};
    }
    const std::uint64_t number = read_count("warp");
    const std::size_t known = block.warps.size();
    WarpReader& warp = launch_.warp_of(block, number);
    if (block.warps.size() == known) throw BadLine{fmt::format("warp {} comes twice", number)};
    advance_in_block();
    const std::uint64_t count = read_count("insts");
    const bool has_owners = launch_.header().tracer_version < 3;
    for (std::uint64_t done = 0; done < count; ++done) {
      if (!advance() || words_.rest()[0] == '#' || words_.rest()[0] == 'w') {
        throw BadLine{
            fmt::format("warp {} ends after {} of its {} instructions", number, done, count),
            kCutShortHint};
      }
      if (has_owners) read_owner(words_);
      warp.read(words_);
      lines_.note_instruction();
    }
  }

  // A block is closed once all its threads have exited, so memory holds only those that ran at
  // once.
  void read_ungrouped() {
    const auto has_exited = [](const auto& warp) { return warp.second.all_exited(); };
    std::map<std::uint64_t, OpenBlock> open;
    do {
      if (words_.take("thread block")) throw BadLine{"expected #BEGIN_TB before this line"};
      const LineOwner owner = read_owner(words_);
      const std::uint64_t index = launch_.index_of(owner.block);
      OpenBlock& block = open.try_emplace(index, index).first->second;
      WarpReader& warp = launch_.warp_of(block, owner.warp);
      warp.read(words_, false);
      lines_.note_instruction();
      if (warp.all_exited() && std::ssize(block.warps) == launch_.warps_per_block() &&
          std::ranges::all_of(block.warps, has_exited)) {
        launch_.close(block);
        open.erase(index);
      }
    } while (advance());
    for (auto& block : open) launch_.close(block.second);
  }

  Lines& lines_;
  LaunchReader& launch_;
  Words words_{""};
};

}  // namespace

void read_text_body(Lines& lines, LaunchReader& launch) {
  try {
    TextBody{lines, launch}.read();
  } catch (const BadLine& bad) {
    throw InputError{lines.place(), bad.what(), bad.hint};
  }
}

}  // namespace warpsim::accelsim
