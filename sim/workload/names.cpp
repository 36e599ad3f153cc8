#include "workload/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/notation.h"
#include "workload/formula.h"

namespace warpsim {

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(),
                     [](unsigned char c) { return c == '_' || (c < 128 && std::isalnum(c) != 0); });
}

const Buffer* Names::find_buffer(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &Buffer::name);
  return found == buffers.end() ? nullptr : &*found;
}

const Buffer& Names::buffer(std::string_view name, const Place& place) const {
  if (const Buffer* found = find_buffer(name)) return *found;
  throw InputError{
      place, fmt::format("unknown buffer '{}'", printable(name)),
      buffers.empty() ? "no buffer is declared before this" : did_you_mean(name, buffer_names())};
}

std::vector<std::string> Names::param_names() const {
  std::vector<std::string> names;
  names.reserve(params.size());
  for (const auto& param : params) names.push_back(param.first);
  return names;
}

std::vector<std::string> Names::buffer_names() const {
  std::vector<std::string> names;
  names.reserve(buffers.size());
  for (const Buffer& buffer : buffers) names.push_back(buffer.name);
  return names;
}

void Names::check_new(const std::string& name, const Place& place) const {
  if (!is_identifier(name)) {
    throw InputError{place, fmt::format("'{}' is not a valid name", printable(name)),
                     "use letters, digits and '_', and do not start with a digit"};
  }
  if (params.contains(name) || find_buffer(name) != nullptr) {
    throw InputError{place, fmt::format("'{}' already names a {}", name,
                                        params.contains(name) ? "parameter" : "buffer")};
  }
}

Expression parse_scalar(const YamlNode& node) {
  std::string_view text = node.scalar();
  // YAML's own spellings, which are no expressions.
  if (text == ".inf" || text == "+.inf" || text == ".Inf") text = "inf";
  if (text == "-.inf" || text == "-.Inf") text = "-inf";
  if (text == ".nan" || text == ".NaN") text = "nan";
  // A value copied from CUDA source: 2.0f.
  const std::string_view bare = text.substr(0, text.size() - 1);
  if (text.ends_with('f') && bare.find('.') != std::string::npos && parse_real(bare)) text = bare;
  return parse_expression(text, node.place);
}

Number Names::number(const YamlNode& node) const {
  return evaluate_number(parse_scalar(node), *this);
}

std::int64_t Names::integer(const YamlNode& node, const std::string& what, std::int64_t least,
                            std::int64_t most) const {
  const Number value = number(node);
  const auto whole = value.whole();
  warn_if_ambiguous(node.text, node.place);
  if (whole && *whole >= least && *whole <= most) return *whole;
  throw InputError{node.place, fmt::format("{} is {}", what, value.text()),
                   fmt::format("it must be a whole number from {} to {}", least, most)};
}

std::string Names::text(const YamlNode& node) const {
  const std::string& source = node.scalar();
  std::string result;
  std::size_t done = 0;
  for (auto open = source.find("${"); open != std::string::npos; open = source.find("${", done)) {
    Place place = node.place;
    place.column += static_cast<int>(open) + 2;
    const auto close = source.find('}', open);
    if (close == std::string::npos) throw InputError{place, "'${' has no closing '}'"};
    const Expression inside = parse_expression(source.substr(open + 2, close - open - 2), place);
    result += source.substr(done, open - done) + evaluate_number(inside, *this).text();
    done = close + 1;
  }
  return result + source.substr(done);
}

}  // namespace warpsim
