#include "report/json_input.h"

#include <algorithm>
#include <vector>

namespace warpsim {

// The library's own way, a callback, takes time by the square of the objects in an array.
JsonShape shape_of_json(std::string_view text) {
  JsonShape shape;
  std::vector<std::size_t> members;  // of each object or array that is open
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && !shape.too_deep; ++at) {
    const char c = text[at];
    if (in_string || c == '"') {
      in_string = in_string != (c == '"');
      at += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      members.push_back(0);
      shape.too_deep = members.size() > JsonShape::kDeepest;
    } else if (c == ':' && !members.empty()) {
      shape.most_members = std::max(shape.most_members, ++members.back());
    } else if ((c == '}' || c == ']') && !members.empty()) {
      members.pop_back();
    }
  }
  return shape;
}

}  // namespace warpsim
