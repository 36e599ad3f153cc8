#include "workload/buffer_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/notation.h"
#include "numerics/npy.h"
#include "numerics/number_format.h"

namespace warpsim {
namespace {

bool names_npy(const std::string& path) { return path.ends_with(".npy") || path.ends_with(".NPY"); }

// Empty if NumPy has no such type.
std::string numpy_type(const ElementType& type) {
  if (!type.real()) return fmt::format("{}{}", type.is_signed ? 'i' : 'u', type.bytes);
  const bool ieee = type.name == "f16" || type.name == "f32" || type.name == "f64";
  return ieee ? fmt::format("f{}", type.bytes) : "";
}

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The codes in a file were never rounded here, so they are their own unrounded values.
void note_unrounded(const Buffer& buffer) {
  for (std::int64_t index = 0; buffer.unrounded && index < buffer.count(); ++index) {
    (*buffer.unrounded)[index] = buffer.type.format->decode(buffer.code(index));
  }
}

void copy_into(const Buffer& buffer, const std::string& bytes) {
  std::ranges::copy(std::as_bytes(std::span{bytes}), buffer.bytes.begin());
  note_unrounded(buffer);
}

// NumPy gives each narrow code a byte.
void pack_into(const Buffer& buffer, const std::string& codes) {
  std::int64_t index = 0;
  for (const unsigned char code : codes) buffer.set_code(index++, code);
  note_unrounded(buffer);
}

bool float_holds(const NumberFormat& format) {
  const NumberFormat single = number_format(kFp32);
  return single.round(format.largest()) == format.largest() &&
         single.round(format.smallest()) == format.smallest();
}

// Text may well be meant as bytes, but not as wider elements.
void warn_unless_raw(const Buffer& buffer, const std::string& path, const Place& place) {
  const std::string name = in_lower_case(path);
  const bool is_text = name.ends_with(".csv") || name.ends_with(".tsv") || name.ends_with(".txt");
  if (as_text(buffer.bytes).starts_with("\x93NUMPY") || name.ends_with(".npz") ||
      (is_text && buffer.type.bytes > 1)) {
    warn_at(place, fmt::format("{} is read as raw bytes; only a name that ends in .npy is decoded",
                               printable(path, 200)));
  }
}

void read_numpy_buffer(const Buffer& buffer, const std::string& path, const Place& place) {
  const NpyArray array = read_npy(path, place);
  if (static_cast<std::int64_t>(array.count()) != buffer.count()) {
    throw InputError{place, fmt::format("'{}' has {} elements, but {} has {}", buffer.name,
                                        buffer.count(), printable(path, 200), array.count())};
  }
  // Opaque elements are taken as codes. 64-bit integers would lose bits on a way through double.
  const bool wide_integers = !buffer.type.real() && (array.dtype == "i8" || array.dtype == "u8");
  if (array.element_bytes() == buffer.type.bytes &&
      (array.dtype == numpy_type(buffer.type) || array.dtype[0] == 'V' || wide_integers)) {
    return buffer.type.packed() ? pack_into(buffer, array.bytes) : copy_into(buffer, array.bytes);
  }
  const std::string what = fmt::format("an element of {}", printable(path, 200));
  std::int64_t index = 0;
  for (const double value : npy_values(array, path)) {
    buffer.store(index++, fit(Number::of(value), buffer.type, what, place));
  }
}

}  // namespace

std::int64_t count_in_file(const std::string& path, const ElementType& type, const Place& place) {
  if (names_npy(path)) return static_cast<std::int64_t>(read_npy(path, place).count());
  const auto bytes = static_cast<std::int64_t>(size_of_file(path, place));
  return type.packed() ? 8 * bytes / type.bits : divide_up<std::int64_t>(bytes, type.bytes);
}

void read_buffer(const Buffer& buffer, const std::string& path, const Place& place) {
  if (names_npy(path)) return read_numpy_buffer(buffer, path, place);
  const std::optional<std::uint64_t> size = read_into(buffer.bytes, path, place);
  if (size != buffer.bytes.size()) {
    throw InputError{place,
                     fmt::format("'{}' takes {} bytes ({} of {}), but {} has {}", buffer.name,
                                 buffer.bytes.size(), buffer.count(), buffer.type.name,
                                 printable(path, 200), size ? std::to_string(*size) : "more"),
                     "a file holds raw little-endian elements, unless its name ends in .npy"};
  }
  warn_unless_raw(buffer, path, place);
  note_unrounded(buffer);
}

void write_buffer(const Buffer& buffer, OutputFile& file) {
  if (!names_npy(file.path())) return file.write(as_text(buffer.bytes));
  const bool as_stored = !buffer.compression && !numpy_type(buffer.type).empty();
  const ElementType type =
      as_stored ? buffer.type : element_type(float_holds(*buffer.type.format) ? "f32" : "f64", {});
  file.write(npy_header(numpy_type(type), {static_cast<std::uint64_t>(buffer.count())}));
  if (as_stored) return file.write(as_text(buffer.bytes));

  std::array<std::byte, kBatch * sizeof(double)> storage{};
  const Buffer widened{buffer.name, type, storage};
  Column indices;
  Column values;
  for_each_batch(buffer.count(), [&](std::int64_t first, int lanes) {
    indices.count_from(first);
    buffer.load(indices.integers.data(), lanes, values);
    widened.store(0, lanes, values);
    file.write(as_text(widened.bytes.first(type.bytes_for(lanes))));
  });
}

}  // namespace warpsim
