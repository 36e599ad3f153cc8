#include "workload/contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/files.h"
#include "base/hash.h"
#include "base/notation.h"
#include "base/zero_pages.h"
#include "workload/buffer_file.h"
#include "workload/formula.h"
#include "workload/formula_math.h"

namespace warpsim {
namespace {

constexpr std::int64_t kMostScatteredTerms = std::int64_t{1} << 32;

std::string contents_path(const YamlNode& file, const Names& names) {
  return path_beside(file.place.file, names.text(file));
}

void fill_with_iota(const Buffer& buffer) {
  Column batch;
  for_each_batch(buffer.count(), [&](std::int64_t first, int lanes) {
    batch.count_from(first);
    if (buffer.type.real()) std::ranges::copy(batch.integers, batch.reals.begin());
    buffer.store(first, lanes, batch);
  });
}

void fill_with_value(const Buffer& buffer, const YamlNode& value, const Names& names) {
  Column batch;
  batch.fill(fit(names.number(value), buffer.type, "the value", value.place));
  for_each_batch(buffer.count(),
                 [&](std::int64_t first, int lanes) { buffer.store(first, lanes, batch); });
}

void fill_with_list(const Buffer& buffer, const YamlNode& values, const Names& names) {
  check_commas(values);
  if (std::ssize(values.list()) != buffer.count()) {
    throw InputError{values.place, fmt::format("'{}' has {} elements, but the list has {}",
                                               buffer.name, buffer.count(), values.list().size())};
  }
  std::int64_t index = 0;
  for (const YamlNode& value : values.list()) {
    buffer.store(index++, fit(names.number(value), buffer.type, "the value", value.place));
  }
}

// Without a seed, the buffer's name serves as one, so that two buffers differ.
std::uint64_t random_seed(const Buffer& buffer, const YamlNode* seed, const Names& names) {
  if (seed != nullptr) {
    return mix(names.integer(*seed, "the seed", 0, std::numeric_limits<std::int64_t>::max()));
  }
  std::uint64_t hash = 0;
  for (const unsigned char c : buffer.name) hash = mix(hash + c);
  return hash;
}

void fill_uniformly(const Buffer& buffer, const YamlNode& range, std::uint64_t seed,
                    const Names& names) {
  if (range.kind != YamlNode::Kind::list || range.children.size() != 2) {
    throw InputError{range.place, "'uniform' needs two bounds", "write uniform: [-1, 1]"};
  }
  const auto bound = [&](const YamlNode& node) {
    return fit(names.number(node), buffer.type, "the bound", node.place);
  };
  const Number low = bound(range.children[0]);
  const Number high = bound(range.children[1]);
  const double width = high.value - low.value;
  const bool rises_unsigned = buffer.type.name == "u64" && low.integer >= 0 && high.integer < 0;
  if (!rises_unsigned && (!std::isfinite(width) || width < 0 || high.integer < low.integer)) {
    throw InputError{range.place, fmt::format("the range from {} to {} is empty or not finite",
                                              low.text(), high.text())};
  }
  const __uint128_t choices =
      __uint128_t{1} + (static_cast<std::uint64_t>(high.integer) - low.integer);
  Column batch;
  batch.real = buffer.type.real();
  for_each_batch(buffer.count(), [&](std::int64_t first, int lanes) {
    const std::uint64_t start = seed + first;
    if (batch.real) {
      for (int lane = 0; lane < lanes; ++lane) {
        const auto steps = static_cast<double>(static_cast<std::int64_t>(mix(start + lane) >> 11));
        batch.reals[lane] = low.value + width * (steps * 0x1p-53);
      }
    } else {
      for (int lane = 0; lane < lanes; ++lane) {
        batch.integers[lane] =
            static_cast<std::int64_t>(low.integer + (mix(start + lane) * choices >> 64));
      }
    }
    buffer.store(first, lanes, batch);
  });
}

void fill_normally(const Buffer& buffer, const YamlNode& moments, std::uint64_t seed,
                   const Names& names) {
  const std::string hint = "write normal: [0, 1]";
  if (moments.kind != YamlNode::Kind::list || moments.children.size() != 2) {
    throw InputError{moments.place, "'normal' needs a mean and a standard deviation", hint};
  }
  if (!buffer.type.real()) {
    throw InputError{
        moments.place,
        fmt::format("'normal' makes reals, but '{}' holds {}", buffer.name, buffer.type.name),
        "use 'uniform', or give the buffer a scale with 'scale_every'"};
  }
  const double mean = names.number(moments.children[0]).value;
  const double deviation = names.number(moments.children[1]).value;
  if (!std::isfinite(mean + deviation) || deviation < 0) {
    throw InputError{moments.place,
                     "the mean and the deviation must be finite, and the deviation not negative",
                     hint};
  }
  Column batch;
  for_each_batch(buffer.count(), [&](std::int64_t first, int lanes) {
    for (int lane = 0; lane < lanes; lane += 2) {
      const auto pair = normal_pair(mix(seed + first + lane));
      batch.reals[lane] = mean + deviation * pair.first;
      batch.reals[lane + 1] = mean + deviation * pair.second;
    }
    buffer.store(first, lanes, batch);
  });
}

void fill_with_formula(const Buffer& buffer, ElementFormula& formula) {
  for_each_batch(buffer.count(), [&](std::int64_t first, int lanes) {
    formula.indices().count_from(first);
    buffer.store(first, lanes, formula.evaluate(lanes));
  });
}

// Element i is the sum of the terms before it, so the last element's own term is not needed.
void fill_with_prefix_sum(const Buffer& buffer, ElementFormula& formula) {
  Column sums;
  std::int64_t integer = 0;
  double real = 0;
  for_each_batch(buffer.count() - 1, [&](std::int64_t first, int lanes) {
    formula.indices().count_from(first);
    const Column& terms = formula.evaluate(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      sums.integers[lane] = integer = apply(Operator::add, integer, terms.integers[lane]);
      sums.reals[lane] = real += terms.reals[lane];
    }
    buffer.store(first + 1, lanes, sums);
  });
}

// For each i below `over`, adds the formula to element `at`.
void fill_by_scattering(const Buffer& buffer, ElementFormula& formula, const YamlNode& contents,
                        const Names& names) {
  const std::int64_t over = names.integer(contents.at("over"), "'over'", 0, kMostScatteredTerms);
  ElementFormula at{contents.at("at"), contents.find("let"), names, false};
  const bool real = buffer.type.real();
  const auto count = static_cast<std::size_t>(buffer.count());
  const ZeroArray<std::int64_t> integers{real ? 1 : count + 1};
  const ZeroArray<double> reals{real ? count + 1 : 1};

  std::array<std::int64_t, kBatch> targets{};
  for_each_batch(over, [&](std::int64_t first, int lanes) {
    at.indices().count_from(first);
    const Column& places = at.evaluate(lanes);
    auto& indices = formula.indices().integers;
    int kept = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      const std::int64_t target = places.integers[lane];
      if (target < -1 || target >= static_cast<std::int64_t>(count)) {
        throw InputError{
            contents.at("at").place,
            fmt::format("{}[{}] is out of range, at i = {}", buffer.name, target, first + lane),
            fmt::format("'{}' has {} elements, and -1 skips a term", buffer.name, count)};
      }
      targets[kept] = target;
      indices[kept] = first + lane;
      kept += target >= 0 ? 1 : 0;
    }
    const Column& terms = formula.evaluate(kept);
    for (int lane = 0; lane < kept; ++lane) {
      const auto target = static_cast<std::size_t>(targets[lane]);
      if (real) {
        reals[target] += terms.reals[lane];
      } else {
        integers[target] = apply(Operator::add, integers[target], terms.integers[lane]);
      }
    }
  });

  Column batch;
  for_each_batch(buffer.count(), [&](std::int64_t first, int lanes) {
    if (real) {
      std::copy_n(reals.data() + first, lanes, batch.reals.begin());
    } else {
      std::copy_n(integers.data() + first, lanes, batch.integers.begin());
    }
    buffer.store(first, lanes, batch);
  });
}

}  // namespace

void check_contents(const YamlNode& contents, std::vector<std::string> other_keys) {
  const std::string hint =
      "write zero, iota, or a map with one of fill, values, uniform, normal, file, formula and "
      "prefix_sum, such as {fill: 1}";
  if (contents.kind != YamlNode::Kind::map) {
    if (contents.text == "zero" || contents.text == "iota") return;
    throw InputError{contents.place,
                     contents.text.empty()
                         ? "this does not say what the buffer holds"
                         : fmt::format("unknown contents '{}'", printable(contents.text)),
                     hint};
  }
  const std::vector<std::string> kinds{"fill", "values",  "uniform",   "normal",
                                       "file", "formula", "prefix_sum"};
  other_keys.insert(other_keys.end(), kinds.begin(), kinds.end());
  other_keys.insert(other_keys.end(), {"seed", "let", "at", "over"});
  contents.allow_only(other_keys);

  std::string kind;
  for (const YamlNode& entry : contents.children) {
    if (std::ranges::find(kinds, entry.key) == kinds.end()) continue;
    if (!kind.empty()) {
      throw InputError{entry.key_place, fmt::format("'{}' cannot go with '{}'", entry.key, kind)};
    }
    kind = entry.key;
  }
  if (kind.empty())
    throw InputError{contents.place, "this does not say what the buffer holds", hint};

  const auto needs = [&](const char* key, bool met, const char* partner) {
    const YamlNode* node = contents.find(key);
    if (node == nullptr || met) return;
    throw InputError{node->key_place, fmt::format("'{}' goes only with {}", key, partner)};
  };
  needs("seed", kind == "uniform" || kind == "normal", "'uniform' or 'normal'");
  needs("let", kind == "formula" || kind == "prefix_sum", "'formula' or 'prefix_sum'");
  needs("at", kind == "formula" && contents.find("over") != nullptr, "'formula' and 'over'");
  needs("over", contents.find("at") != nullptr, "'formula' and 'at'");
}

void parse_formulas(const YamlNode& contents) {
  for (const YamlNode& part : contents.children) {
    if (part.key == "formula" || part.key == "prefix_sum" || part.key == "at") parse_scalar(part);
    if (part.key != "let") continue;
    for (const YamlNode& definition : part.map()) parse_scalar(definition);
  }
}

std::optional<std::int64_t> count_contents(const YamlNode& contents, const ElementType& type,
                                           const Names& names) {
  if (contents.kind != YamlNode::Kind::map) return std::nullopt;
  if (const YamlNode* values = contents.find("values")) return std::ssize(values->list());
  const YamlNode* file = contents.find("file");
  if (file == nullptr) return std::nullopt;
  return count_in_file(contents_path(*file, names), type, file->place);
}

void fill_contents(const Buffer& buffer, const YamlNode& contents, const Names& names) {
  if (contents.kind != YamlNode::Kind::map) {
    if (contents.text == "iota") fill_with_iota(buffer);
  } else if (const YamlNode* value = contents.find("fill")) {
    fill_with_value(buffer, *value, names);
  } else if (const YamlNode* values = contents.find("values")) {
    fill_with_list(buffer, *values, names);
  } else if (const YamlNode* range = contents.find("uniform")) {
    fill_uniformly(buffer, *range, random_seed(buffer, contents.find("seed"), names), names);
  } else if (const YamlNode* moments = contents.find("normal")) {
    fill_normally(buffer, *moments, random_seed(buffer, contents.find("seed"), names), names);
  } else if (const YamlNode* file = contents.find("file")) {
    read_buffer(buffer, contents_path(*file, names), file->place);
  } else if (const YamlNode* term = contents.find("prefix_sum")) {
    ElementFormula formula{*term, contents.find("let"), names, buffer.type.real()};
    fill_with_prefix_sum(buffer, formula);
  } else {
    ElementFormula formula{contents.at("formula"), contents.find("let"), names, buffer.type.real()};
    if (contents.find("at") != nullptr) return fill_by_scattering(buffer, formula, contents, names);
    fill_with_formula(buffer, formula);
  }
}

}  // namespace warpsim
