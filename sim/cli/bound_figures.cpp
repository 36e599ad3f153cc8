#include "cli/bound_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/analysis/capabilities.h"

namespace warpsim {
namespace {

// "1e12", "82.6T", "1000 GB/s" or "72 MiB". 0 if `text` is empty.
double parse_figure(const char* flag, const std::string& text, bool may_be_zero = false) {
  constexpr std::array<std::pair<std::string_view, double>, 11> kScales{{{"Ki", 0x1p10},
                                                                         {"Mi", 0x1p20},
                                                                         {"Gi", 0x1p30},
                                                                         {"Ti", 0x1p40},
                                                                         {"k", 1e3},
                                                                         {"K", 1e3},
                                                                         {"M", 1e6},
                                                                         {"G", 1e9},
                                                                         {"T", 1e12},
                                                                         {"P", 1e15},
                                                                         {"E", 1e18}}};
  constexpr double kLeast = 1e-3;
  constexpr double kMost = 1e40;
  if (text.empty()) return 0;
  std::string_view rest = text;
  const auto remove = [&](std::string_view suffix) {
    const bool found = rest.ends_with(suffix);
    if (found) rest.remove_suffix(suffix.size());
    return found;
  };
  std::optional<double> number = parse_real(rest);
  double scale = 1;
  if (!number) {
    remove("/s");
    for (const char* unit : {"B", "FLOPS", "FLOPs", "FLOP"}) remove(unit);
    const auto* const prefix =
        std::ranges::find_if(kScales, [&](const auto& each) { return remove(each.first); });
    if (prefix != kScales.end()) scale = prefix->second;
    remove(" ");
    number = parse_real(rest);
  }
  const double figure = number.value_or(-1) * scale;
  if ((figure >= kLeast && figure <= kMost) || (figure == 0 && may_be_zero)) return figure;
  throw InputError{
      Place{flag},
      fmt::format("expected a number from {:g} to {:g}, not '{}'", kLeast, kMost, printable(text)),
      "write it as 1e12, 82.6T, 1000GB/s or 72MiB"};
}

// Given as operations or as multiply-adds, which are two each.
double operations_from(const char* flag, const std::string& operations, const char* fma_flag,
                       const std::string& fmas, bool may_be_zero) {
  if (!operations.empty() && !fmas.empty()) {
    throw usage_error(
        fmt::format("give only one of {} and {}", flag, fma_flag),
        fmt::format("{} counts a multiply-add as two, and {} as one", flag, fma_flag));
  }
  return parse_figure(flag, operations, may_be_zero) +
         2 * parse_figure(fma_flag, fmas, may_be_zero);
}

ArithmeticPeak find_format(const Machine* machine, const std::string& name) {
  const std::vector<ArithmeticPeak> peaks =
      arithmetic_peaks(machine != nullptr ? *machine : Machine{});
  std::vector<std::string> known;
  for (const ArithmeticPeak& peak : peaks) {
    if (peak.name == name) return peak;
    known.push_back(peak.name);
  }
  const std::string hint = did_you_mean(name, known);
  throw InputError{Place{"--format"},
                   fmt::format("there is no arithmetic in '{}'", printable(name)),
                   hint.empty() ? "`sim bound CONFIG` lists a machine's formats" : hint};
}

}  // namespace

std::vector<Argument> BoundFigures::arguments() {
  return {{"--flops", "N", "Operations needed, with a multiply-add as two", &flops_},
          {"--fmas", "N", "The same, as multiply-adds", &fmas_},
          {"--bytes", "N", "Bytes that must cross to or from DRAM", &bytes_},
          {"--matmul", "D|MxNxK", "Take the needs of a matrix product", &matmul_},
          {"--storage", "BYTES", "For its Hong-Kung bound; by default, all that is on the chip",
           &storage_},
          {"--format", "NAME", "fp32 (the default), fp64, fp16, or a tensor mode such as f16_f32",
           &format_},
          {"--peak-flops", "N", "Operations a second, in place of the machine's", &peak_flops_},
          {"--peak-fmas", "N", "The same, as multiply-adds", &peak_fmas_},
          {"--peak-bandwidth", "N", "Bytes a second, in place of the machine's", &peak_bandwidth_}};
}

bool BoundFigures::given() {
  return std::ranges::any_of(arguments(), [](const Argument& argument) {
    return !std::get<std::string*>(argument.target)->empty();
  });
}

MatrixProduct BoundFigures::product(const Machine* machine, double element_bytes) const {
  std::vector<double> sides;
  for (std::size_t start = 0; start <= matmul_.size();) {
    const std::size_t digits = start + (matmul_.compare(start, 2, "0x") == 0 ? 2 : 0);
    const std::size_t end = std::min(matmul_.find('x', digits), matmul_.size());
    sides.push_back(
        static_cast<double>(parse_count("--matmul", matmul_.substr(start, end - start), 1)));
    start = end + 1;
  }
  if (sides.size() == 1) sides.assign(3, double{sides[0]});
  if (sides.size() != 3) {
    throw InputError{Place{"--matmul"},
                     fmt::format("expected one size or three, not '{}'", printable(matmul_)),
                     "MxNxK multiplies an M x K matrix by a K x N one"};
  }
  MatrixProduct product{sides[0], sides[1], sides[2], element_bytes, std::nullopt};
  if (machine != nullptr) product.storage_bytes = on_chip_bytes(*machine);
  if (storage_.empty()) return product;
  const double storage = parse_figure("--storage", storage_);
  if (storage < 3 * element_bytes || storage > 0x1p60) {
    throw InputError{
        Place{"--storage"},
        fmt::format("expected from three elements, {:g} bytes, to 2^60 bytes", 3 * element_bytes)};
  }
  product.storage_bytes = storage;
  return product;
}

PaperProblem BoundFigures::problem(const Machine* machine) const {
  const ArithmeticPeak format = find_format(machine, format_.empty() ? "fp32" : format_);
  PaperProblem problem{.machine = machine != nullptr ? machine->name : "",
                       .format = format.name,
                       .resource = format.resource,
                       .operations = operations_from("--flops", flops_, "--fmas", fmas_, true),
                       .bytes = parse_figure("--bytes", bytes_, true),
                       .peak_operations = operations_from("--peak-flops", peak_flops_,
                                                          "--peak-fmas", peak_fmas_, false),
                       .peak_bandwidth = parse_figure("--peak-bandwidth", peak_bandwidth_),
                       .product = std::nullopt};
  if (problem.peak_operations == 0) problem.peak_operations = format.operations;
  if (problem.peak_bandwidth == 0 && machine != nullptr)
    problem.peak_bandwidth = machine->peaks.dram_bytes;

  if (!matmul_.empty()) {
    if (!(flops_ + fmas_ + bytes_).empty()) {
      throw usage_error("--matmul gives the needs, so --flops, --fmas and --bytes cannot");
    }
    problem.set_product(product(machine, format.operand.stored_bits / 8.0));
  } else if (!storage_.empty()) {
    throw usage_error("--storage belongs to a matrix product", "add --matmul D");
  }
  if (problem.operations == 0 && problem.bytes == 0) {
    throw usage_error("there is no need to bound", "give --flops, --fmas, --bytes or --matmul");
  }
  if (problem.operations > 0 && problem.peak_operations == 0) {
    throw usage_error("the rate of arithmetic is not known",
                      "give a CONFIG, --peak-flops or --peak-fmas");
  }
  if (problem.bytes > 0 && problem.peak_bandwidth == 0) {
    throw usage_error("the bandwidth is not known", "give a CONFIG or --peak-bandwidth");
  }
  return problem;
}

}  // namespace warpsim
