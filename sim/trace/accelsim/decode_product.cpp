// The shape and the formats of HMMA, IMMA, DMMA and QMMA, from spellings such as
// HMMA.16816.F32.BF16, HMMA.SP.16832.F16, IMMA.8816.S8.U8, DMMA.16x8x4 and HMMA.884.F32.F32.STEP2.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/notation.h"
#include "trace/accelsim/decode.h"

namespace warpsim::accelsim {
namespace {

// m is 8 or 16 and n is 8, so the digits that run together can be told apart.
std::optional<MatrixShape> shape_in(std::string_view modifier) {
  for (const std::uint16_t m : {8, 16}) {
    for (std::uint16_t k = 4; k <= 128; k *= 2) {
      if (modifier == fmt::format("{}8{}", m, k) || modifier == fmt::format("{}x8x{}", m, k)) {
        return MatrixShape{m, 8, k};
      }
    }
  }
  return std::nullopt;
}

std::optional<MatrixFormat> input_format_in(std::string_view modifier) {
  using enum MatrixFormat;
  const std::string name = in_lower_case(modifier);
  for (const MatrixFormat format : {bf16, tf32, e4m3, e5m2, s8, u8, s4, u4}) {
    if (name == name_of(format)) return format;
  }
  return std::nullopt;
}

}  // namespace

MatrixOperation decode_product(const Spelled& spelled) {
  using enum MatrixFormat;
  std::optional<MatrixShape> shape;
  std::vector<MatrixFormat> inputs;
  bool is_step = false;
  for (const std::string_view modifier : spelled.modifiers()) {
    if (!shape) shape = shape_in(modifier);
    if (const auto format = input_format_in(modifier)) inputs.push_back(*format);
    is_step = is_step || modifier.starts_with("STEP");
  }
  if (!shape) {
    throw BadLine{fmt::format("'{}' names no shape that is known", printable(spelled.opcode)),
                  "a product is spelled like HMMA.16816.F32"};
  }

  const char kind = spelled.opcode.front();
  if (inputs.empty()) inputs = {kind == 'D' ? f64 : kind == 'I' ? s8 : kind == 'Q' ? e4m3 : f16};
  MatrixOperation product{.shape = *shape, .a = inputs.front(), .b = inputs.back()};
  product.sparse = spelled.has("SP");
  if (kind == 'D' || kind == 'I') {
    product.accumulator = kind == 'D' ? f64 : s32;
  } else if (spelled.has("F16") && !spelled.has("F32")) {
    product.accumulator = f16;
  }
  // Volta issues the 1,024 multiply-adds of m8n8k4 in four steps, or in two if it sums in FP16.
  if (is_step)
    product.shape = product.accumulator == f16 ? MatrixShape{32, 4, 4} : MatrixShape{16, 4, 4};
  return product;
}

}  // namespace warpsim::accelsim
