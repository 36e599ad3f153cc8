// A look at JSON from a file, before it is parsed.
#pragma once

#include <cstddef>
#include <string_view>

namespace warpsim {

// A tree is copied by recursion, and an object takes time by the square of its members.
struct JsonShape {
  static constexpr std::size_t kDeepest = 32;

  bool too_deep = false;
  std::size_t most_members = 0;  // of one object
};

JsonShape shape_of_json(std::string_view text);

}  // namespace warpsim
