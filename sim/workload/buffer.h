// A typed array of a workload, read and written a batch of elements at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/units.h"
#include "base/zero_pages.h"
#include "isa/host.h"

namespace warpsim {

struct Compression;
struct NumberFormat;

struct ElementType {
  std::string_view name;
  int bytes = 0;  // of one element on its own
  bool is_signed = false;
  std::shared_ptr<const NumberFormat> format = {};  // null for an integer of C's
  int bits = 8 * bytes;  // in an array, where narrow elements are packed from the lowest bit up

  // Any other format of integers counts as real too: values are rounded into it.
  bool real() const { return format != nullptr; }
  bool packed() const { return bits < 8; }
  std::int64_t bytes_for(std::int64_t count) const {
    return divide_up<std::int64_t>(count * bits, 8);
  }

  // The range of an integer type. All 64-bit patterns are valid for both u64 and s64.
  std::int64_t least() const;
  std::int64_t most() const;
};

std::optional<ElementType> find_element_type(
    std::string_view name);  // among those with fixed names
ElementType element_type(const NumberFormat& format);

// Throws InputError, whose hint also considers `other_names`.
ElementType element_type(std::string_view name, const Place& place,
                         const std::vector<std::string>& other_names = {});

// Formulas compute in 64-bit integers and in doubles.
struct Number {
  bool real = false;
  std::int64_t integer = 0;
  double value = 0;  // stays positive for a literal from 2^63 up, whose `integer` has wrapped

  static Number of(std::int64_t integer) { return {false, integer, static_cast<double>(integer)}; }
  static Number of(double value) { return {true, 0, value}; }
  std::optional<std::int64_t> whole() const;
  std::string text() const;
};

// `number` as `type` holds it. Throws InputError, which names `what`, if it does not fit.
Number fit(const Number& number, const ElementType& type, const std::string& what,
           const Place& place);

// Small enough that a formula's batches stay in the host's first-level cache.
inline constexpr int kBatch = 256;

// One value for each element of a batch.
struct Column {
  bool real = false;  // says which of the arrays is in use
  std::array<std::int64_t, kBatch> integers{};
  std::array<double, kBatch> reals{};

  void fill(const Number& number);
  void count_from(std::int64_t first);
  Number operator[](int lane) const;
};

struct Buffer {
  std::string name;
  ElementType type;
  std::span<std::byte> bytes;  // owned by the device or by the caller
  Address address = 0;         // 0 unless a kernel can be given it

  // Needed where the bytes do not tell it.
  std::optional<std::int64_t> stated_count = {};

  // Set for a scaled or sparse buffer. It reads as f64, and is written only through this.
  std::shared_ptr<const Compression> compression = {};

  // If set, each store leaves its value here too, as it was before it was rounded.
  std::shared_ptr<ZeroArray<double>> unrounded = {};

  Residence residence = Residence::device;

  std::int64_t count() const {
    return stated_count ? *stated_count : std::ssize(bytes) / type.bytes;
  }

  Buffer before_rounding() const;  // a view of `unrounded`, or else this buffer

  // An element's bits.
  std::uint64_t code(std::int64_t index) const;
  void set_code(std::int64_t index, std::uint64_t code) const;

  // The indices must be in range.
  void load(const std::int64_t* indices, int lanes, Column& out) const;

  // The batch must be real if the type is. Reals round to nearest and integers wrap.
  void store(std::int64_t first, int lanes, const Column& in) const;
  void store(std::int64_t index, const Number& number) const;
};

// Calls `action(first, lanes)` for each batch of `count` elements.
template <typename Action>
void for_each_batch(std::int64_t count, Action action) {
  for (std::int64_t first = 0; first < count; first += kBatch) {
    action(first, count - first < kBatch ? static_cast<int>(count - first) : kBatch);
  }
}

}  // namespace warpsim
