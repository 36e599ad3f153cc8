#include "workload/buffer_entry.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/notation.h"
#include "workload/compression.h"
#include "workload/contents.h"
#include "workload/host_steps.h"

namespace warpsim {
namespace {

constexpr std::int64_t kMostElements = std::int64_t{1} << 44;

Buffer allocated(const std::string& name, const ElementType& type, std::int64_t count,
                 Residence residence, const Allocate& allocate, const Place& place) {
  Buffer buffer{name, type};
  buffer.stated_count = count;
  buffer.residence = residence;
  allocate(buffer, type.bytes_for(count), place);
  return buffer;
}

std::shared_ptr<ZeroArray<double>> doubles_for(std::int64_t count) {
  return std::make_shared<ZeroArray<double>>(static_cast<std::size_t>(count) + 1, true);
}

}  // namespace

BufferEntry::BufferEntry(const YamlNode& entry, Names& names, bool keep_unrounded)
    : entry_{entry}, names_{names}, keep_unrounded_{keep_unrounded} {
  entry.allow_only({"type", "count", "init", "packed", "scale_every", "sparse", "residence"});
  if (const YamlNode* residence = entry.find("residence"))
    residence_ = read_residence(*residence, names);
  read_type();
  init_ = entry.find("init");
  if (init_ != nullptr) check_contents(*init_);
  if (const YamlNode* given = entry.find("count")) {
    count_ = names.integer(*given, fmt::format("the count of '{}'", printable(entry.key)), 0,
                           kMostElements);
    if (type_.bits != 8 && parse_size(given->text, given->place)) {
      throw InputError{
          given->place,
          fmt::format("'count' is in elements, but '{}' is a size", printable(given->text)),
          fmt::format("for that many bytes of {}, write {} * 8 / {}", type_.name,
                      printable(given->text), type_.bits)};
    }
  } else if (init_ != nullptr) {
    count_ = count_contents(*init_, compressed() ? element_type("f64", {}) : type_, names);
  }
}

BufferEntry::Room BufferEntry::least_room() const {
  const std::uint64_t bytes = type_.bytes_for(count_.value_or(0) / (sparse_ ? 2 : 1));
  return {residence_ == Residence::device ? bytes : 0,
          init_ != nullptr && init_->text != "zero" ? bytes : 0};
}

bool BufferEntry::flag(const char* key, bool absent) const {
  const YamlNode* node = entry_.find(key);
  return node == nullptr ? absent : names_.integer(*node, fmt::format("'{}'", key), 0, 1) != 0;
}

void BufferEntry::read_type() {
  const Place& place = entry_.at("type").place;
  std::string name = names_.text(entry_.at("type"));
  if (const BlockFormat* block = find_block_format(name)) {
    name = block->element->name;
    scaling_ = block->scaling;
  }
  if (const YamlNode* every = entry_.find("scale_every")) {
    scaling_.granularity = Granularity::block;
    scaling_.block = static_cast<int>(
        names_.integer(*every, "'scale_every'", 1, std::numeric_limits<int>::max()));
  }
  sparse_ = flag("sparse", false);
  type_ = element_type(name, place, block_format_names());
  if (compressed()) type_ = element_type(parse_number_format(name, place));  // s8 then rounds too
  if (!flag("packed", true)) type_.bits = 8 * type_.bytes;
}

void BufferEntry::make_buffer(const Allocate& allocate) {
  if (!count_) {
    throw InputError{entry_.key_place, fmt::format("buffer '{}' has no 'count'", entry_.key)};
  }
  if (compressed()) return make_compressed(*count_, allocate);
  fill_and_add(allocated(entry_.key, type_, *count_, residence_, allocate, entry_.key_place));
}

void BufferEntry::make_symbol(std::span<std::byte> variable) {
  if (compressed()) {
    throw InputError{entry_.key_place, fmt::format("symbol '{}' is scaled or sparse", entry_.key),
                     "only a buffer can be"};
  }
  if (residence_ != Residence::device) {
    throw InputError{entry_.at("residence").place,
                     fmt::format("symbol '{}' is on the device", entry_.key),
                     "only a buffer can be elsewhere"};
  }
  const std::int64_t room = 8 * std::ssize(variable) / type_.bits;
  const std::int64_t count = count_.value_or(std::max<std::int64_t>(room, 1));
  if (count > room) {
    throw InputError{entry_.key_place, fmt::format("'{}' has {} bytes, too few for {} of {}",
                                                   entry_.key, variable.size(), count, type_.name)};
  }
  Buffer symbol{entry_.key, type_, variable.first(type_.bytes_for(count))};
  symbol.stated_count = count;
  // Without `init` it keeps the module's own initial value.
  if (init_ != nullptr) std::ranges::fill(symbol.bytes, std::byte{0});
  fill_and_add(symbol);
}

void BufferEntry::fill_and_add(Buffer buffer) {
  if (init_ != nullptr) {
    if (keep_unrounded_ && type_.real()) buffer.unrounded = doubles_for(buffer.count());
    fill_contents(buffer, *init_, names_);
  }
  names_.buffers.push_back(std::move(buffer));
}

void BufferEntry::make_compressed(std::int64_t count, const Allocate& allocate) {
  const Place& place = entry_.key_place;
  const auto part = [&](const char* suffix, const ElementType& type, std::int64_t size) {
    names_.check_new(entry_.key + suffix, place);
    return allocated(entry_.key + suffix, type, size, residence_, allocate, place);
  };
  const auto parts = std::make_shared<Compression>();
  parts->scaling = scaling_;
  parts->elements = part("", type_, sparse_ ? count / 2 : count);
  if (scaling_.granularity == Granularity::block) {
    parts->scales = part("_scales", element_type(number_format(scaling_.format)),
                         divide_up<std::int64_t>(count, scaling_.block));
  }
  if (!scaling_.tensor_scale)
    parts->tensor_scale = part("_tensor_scale", element_type("f32", {}), 1);
  if (sparse_) {
    const int chunk = parts->sparsity.emplace(type_.bits).chunk();
    if (count % chunk != 0) {
      throw InputError{place, fmt::format("'{}' has {} elements", entry_.key, count),
                       fmt::format("sparse {} comes in chunks of {}", type_.name, chunk)};
    }
    parts->metadata = part("_metadata", element_type("u4", {}), count / chunk);
  }

  Buffer whole = parts->elements;
  whole.type = element_type("f64", {});
  whole.stated_count = count;
  whole.compression = parts;
  const auto values = whole.unrounded = doubles_for(count);
  if (init_ != nullptr) fill_contents(whole.before_rounding(), *init_, names_);
  parts->store({values->data(), static_cast<std::size_t>(count)});
  if (!keep_unrounded_) whole.unrounded.reset();

  names_.buffers.push_back(whole);
  for (const auto& other : {parts->scales, parts->tensor_scale, parts->metadata}) {
    if (other) names_.buffers.push_back(*other);
  }
}

}  // namespace warpsim
