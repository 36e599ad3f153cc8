#include "workload/buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include "numerics/number_format.h"
#include "workload/compression.h"

namespace warpsim {
namespace {

// The scales of NVFP4 have 7 bits, and take a byte each.
constexpr int kWidestPacked = 6;

std::optional<ElementType> find_integer_type(std::string_view name) {
  constexpr std::array<std::string_view, 8> kNames{"u8",  "s8",  "u16", "s16",
                                                   "u32", "s32", "u64", "s64"};
  for (std::size_t k = 0; k < kNames.size(); ++k) {
    if (kNames[k] == name) return ElementType{kNames[k], 1 << (k / 2), k % 2 == 1};
  }
  return std::nullopt;
}

// A real too large for a format of integers saturates.
std::uint64_t element_code(const NumberFormat& format, double value) {
  const FloatFormat* floating = format.floating();
  return floating != nullptr ? encode(*floating, value) : format.encode(value, {.saturate = true});
}

// Calls `action` with a value of the host's integer type that is stored as `type` is.
template <typename Action>
void with_storage(const ElementType& type, Action action) {
  switch (type.bytes) {
    case 1:
      return type.is_signed ? action(std::int8_t{}) : action(std::uint8_t{});
    case 2:
      return type.is_signed ? action(std::int16_t{}) : action(std::uint16_t{});
    case 4:
      return type.is_signed ? action(std::int32_t{}) : action(std::uint32_t{});
    default:
      return action(std::int64_t{});
  }
}

template <typename Stored, typename Wide>
void gather_elements(const std::byte* bytes, const std::int64_t* indices, int lanes, Wide* out) {
  for (int lane = 0; lane < lanes; ++lane) {
    Stored element;
    std::memcpy(&element, bytes + indices[lane] * sizeof(Stored), sizeof(Stored));
    out[lane] = static_cast<Wide>(element);  // NOLINT(bugprone-signed-char-misuse): a number
  }
}

template <typename Stored, typename Make>
void put_elements(std::byte* bytes, int lanes, Make make) {
  for (int lane = 0; lane < lanes; ++lane) {
    const auto element = static_cast<Stored>(make(lane));
    std::memcpy(bytes + lane * sizeof(Stored), &element, sizeof(Stored));
  }
}

// Hosts differ in the NaN that their arithmetic makes.
template <typename Real, typename Code>
void put_reals(std::byte* bytes, int lanes, const double* reals) {
  put_elements<Real>(bytes, lanes, [reals](int lane) {
    const auto value = static_cast<Real>(reals[lane]);
    return std::isnan(value) ? std::bit_cast<Real>(~Code{0} >> 1) : value;
  });
}

}  // namespace

std::int64_t ElementType::most() const {
  if (bytes == 8) return std::numeric_limits<std::int64_t>::max();
  return (std::int64_t{1} << (8 * bytes - (is_signed ? 1 : 0))) - 1;
}

std::int64_t ElementType::least() const { return is_signed || bytes == 8 ? -most() - 1 : 0; }

std::optional<ElementType> find_element_type(std::string_view name) {
  if (const FloatFormat* format = find_float_format(name))
    return element_type(number_format(*format));
  return find_integer_type(name);
}

ElementType element_type(const NumberFormat& format) {
  const auto kept = std::make_shared<const NumberFormat>(format);
  const int bits = format.storage_bits();
  const auto bytes = static_cast<int>(std::bit_ceil(static_cast<unsigned>(divide_up(bits, 8))));
  return {kept->name, bytes, false, kept, bits <= kWidestPacked ? bits : 8 * bytes};
}

ElementType element_type(std::string_view name, const Place& place,
                         const std::vector<std::string>& other_names) {
  if (const auto type = find_element_type(name)) return *type;
  if (name.starts_with('i') || name.starts_with("uint") || name == "float" || name == "double") {
    throw InputError{place, fmt::format("unknown type '{}'", printable(name)),
                     "types are spelt as in PTX: u8 to u64, s8 to s64, f16, bf16, f32, f64, e4m3"};
  }
  const NumberFormat format = parse_number_format(name, place, other_names);
  return find_integer_type(format.name).value_or(element_type(format));
}

std::optional<std::int64_t> Number::whole() const {
  if (!real) return integer;
  if (!(std::abs(value) < 0x1p63) || value != std::floor(value)) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

std::string Number::text() const {
  if (!real)
    return value > 0 ? std::to_string(static_cast<std::uint64_t>(integer))
                     : std::to_string(integer);
  return std::isnan(value) ? "nan" : fmt::format("{}", value);
}

Number fit(const Number& number, const ElementType& type, const std::string& what,
           const Place& place) {
  if (type.real()) {
    const NumberFormat& format = *type.format;
    // A format without infinities or NaNs saturates, so there the range is checked directly.
    const bool overflows = format.floating() != nullptr && format.floating()->has_nan()
                               ? !std::isfinite(format.round(number.value))
                               : number.value > format.largest() || number.value < format.lowest();
    if (std::isfinite(number.value) && overflows) {
      throw InputError{
          place, fmt::format("{} is {}, which does not fit {}", what, number.text(), type.name),
          fmt::format("the largest {} is {}, and the lowest is {}", type.name, format.largest(),
                      format.lowest())};
    }
    return Number::of(number.value);
  }
  const auto whole = number.whole();
  if (!whole || *whole < type.least() || *whole > type.most() ||
      (number.value >= 0x1p63 && type.bytes < 8)) {
    throw InputError{
        place, fmt::format("{} is {}, which does not fit {}", what, number.text(), type.name),
        type.bytes == 8
            ? "it takes a whole number"
            : fmt::format("it takes a whole number from {} to {}", type.least(), type.most())};
  }
  return Number::of(*whole);
}

void Column::fill(const Number& number) {
  real = number.real;
  integers.fill(number.integer);
  reals.fill(number.value);
}

void Column::count_from(std::int64_t first) {
  real = false;
  std::iota(integers.begin(), integers.end(), first);
}

Number Column::operator[](int lane) const {
  return real ? Number::of(reals[lane]) : Number::of(integers[lane]);
}

Buffer Buffer::before_rounding() const {
  if (!unrounded) return *this;
  const std::span values{unrounded->data(), static_cast<std::size_t>(count())};
  return {name, element_type(number_format(kFp64)), std::as_writable_bytes(values)};
}

std::uint64_t Buffer::code(std::int64_t index) const {
  const std::int64_t bit = index * type.bits;
  const auto byte = [&](int k) { return std::to_integer<std::uint64_t>(bytes[bit / 8 + k]); };
  std::uint64_t word = byte(0);
  for (int k = 1; 8 * k < bit % 8 + type.bits; ++k) word |= byte(k) << (8 * k);
  return word >> (bit % 8) & ~std::uint64_t{0} >> (64 - type.bits);
}

void Buffer::set_code(std::int64_t index, std::uint64_t code) const {
  const std::int64_t bit = index * type.bits;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - type.bits) << (bit % 8);
  const std::uint64_t word = code << (bit % 8) & mask;
  for (int k = 0; 8 * k < bit % 8 + type.bits; ++k) {
    std::byte& byte = bytes[bit / 8 + k];
    byte =
        (byte & ~static_cast<std::byte>(mask >> (8 * k))) | static_cast<std::byte>(word >> (8 * k));
  }
}

void Buffer::load(const std::int64_t* indices, int lanes, Column& out) const {
  out.real = type.real();
  if (compression) {
    for (int lane = 0; lane < lanes; ++lane) out.reals[lane] = compression->value(indices[lane]);
    return;
  }
  if (type.name == "f32")
    return gather_elements<float>(bytes.data(), indices, lanes, out.reals.data());
  if (type.name == "f64")
    return gather_elements<double>(bytes.data(), indices, lanes, out.reals.data());
  if (type.packed()) {
    for (int lane = 0; lane < lanes; ++lane)
      out.integers[lane] = static_cast<std::int64_t>(code(indices[lane]));
  } else {
    with_storage(type, [&](auto stored) {
      gather_elements<decltype(stored)>(bytes.data(), indices, lanes, out.integers.data());
    });
  }
  if (!type.real()) return;
  for (int lane = 0; lane < lanes; ++lane)
    out.reals[lane] = type.format->decode(out.integers[lane]);
}

void Buffer::store(std::int64_t first, int lanes, const Column& in) const {
  if (unrounded) std::copy_n(in.reals.begin(), lanes, unrounded->data() + first);
  const auto code_of = [&](int lane) { return element_code(*type.format, in.reals[lane]); };
  if (type.packed()) {
    for (int lane = 0; lane < lanes; ++lane) set_code(first + lane, code_of(lane));
    return;
  }
  std::byte* to = bytes.data() + first * type.bytes;
  if (type.name == "f32") return put_reals<float, std::uint32_t>(to, lanes, in.reals.data());
  if (type.name == "f64") return put_reals<double, std::uint64_t>(to, lanes, in.reals.data());
  with_storage(type, [&](auto stored) {
    using Stored = decltype(stored);
    if (type.real()) return put_elements<Stored>(to, lanes, code_of);
    put_elements<Stored>(to, lanes, [&](int lane) { return in.integers[lane]; });
  });
}

void Buffer::store(std::int64_t index, const Number& number) const {
  if (unrounded) (*unrounded)[index] = number.value;
  set_code(index, type.real() ? element_code(*type.format, number.value) : number.integer);
}

}  // namespace warpsim
