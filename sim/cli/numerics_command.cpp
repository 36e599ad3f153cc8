// sim numerics ACTION FORMAT VALUE...
#include <fmt/core.h>

#include "base/used_files.h"
#include "cli/clashes.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/numerics_answer.h"

namespace warpsim {
namespace {

class NumericsCommand final : public Command {
 public:
  std::vector<Argument> arguments() override {
    NumericsRequest& r = request_;
    std::vector<Argument> all{
        {"ACTION", "", "show, encode, decode, quantize or sum", &r.action, true},
        {"FORMAT", "", "Such as f16, e4m3, mxfp4, s8 or q4.4; `sim numerics show` lists them",
         &r.format_name},
        {"VALUE", "",
         "Numbers, parted by blanks or commas, where 0.5@100 is a hundred of them, or one .npy "
         "file; for decode, codes such as 0x3e",
         &r.values},
        {"--json", "FILE", "Write JSON instead; - is standard output", &r.json}};
    for (ActionOption& option : action_options()) {
      option.argument.help = fmt::format("{} ({})", option.argument.help, option.actions);
      all.push_back(option.argument);
    }
    return all;
  }

  ExitStatus run() override {
    constexpr std::array kAnswers{answer_show, answer_encode, answer_decode, answer_quantize,
                                  answer_sum};
    const std::size_t action =
        index_of_choice("ACTION", request_.action, {"show", "encode", "decode", "quantize", "sum"});
    refuse_options_of_other_actions();
    std::vector<std::string> outputs{request_.json, request_.codes, request_.scales};
    std::ranges::for_each(outputs, [](const std::string& path) { refuse_to_read(path); });
    outputs.push_back(request_.output);  // which may replace the values that it rounds
    std::erase(outputs, "");
    refuse_clashes(outputs, {});
    const Json answer = kAnswers[action](request_);
    if (request_.json.empty()) {
      print(answer_as_text(answer));
    } else {
      write_file(request_.json, json_text(answer));
    }
    return ExitStatus::success;
  }

 private:
  struct ActionOption {
    std::string_view actions;
    Argument argument;
  };

  std::vector<ActionOption> action_options() {
    NumericsRequest& r = request_;
    const std::string_view rounders = "encode, quantize, sum";
    return {
        {"show, encode, decode, quantize", {"--rows", "N", "The most rows of a table", &r.rows}},
        {rounders,
         {"--round", "MODE", "nearest_even, nearest_away, toward_zero, up, down or stochastic",
          &r.round}},
        {rounders, {"--seed", "N", "Of stochastic rounding", &r.seed}},
        {rounders,
         {"--saturate", "", "Clamp what is too large, as quantize does by default", &r.saturate}},
        {rounders, {"--no-saturate", "", "Let it overflow", &r.no_saturate}},
        {rounders, {"--flush", "", "Turn subnormal results into zero", &r.flush}},
        {"quantize", {"--scale", "PER", "A scale per tensor, channel or block, or none", &r.scale}},
        {"quantize", {"--block", "N", "A scale per block of N elements", &r.block}},
        {"quantize", {"--axis", "N", "Of the channels, or along which blocks run", &r.axis}},
        {"quantize", {"--scale-format", "NAME", "The scales' format", &r.scale_format}},
        {"quantize", {"--scale-rule", "RULE", "nearest, up or ocp", &r.scale_rule}},
        {"quantize",
         {"--tensor-scale", "X", "One more scale over all: a number or auto", &r.tensor_scale}},
        {"quantize", {"-o,--output", "FILE", "Write the decoded values as .npy", &r.output}},
        {"quantize", {"--codes", "FILE", "Write the elements' codes as .npy", &r.codes}},
        {"quantize", {"--scales", "FILE", "Write the scales as .npy", &r.scales}},
        {"sum",
         {"--dot", "VALUES", "Form the dot product with these: a list with commas, or a .npy file",
          &r.dot}},
        {"sum", {"--accumulator", "NAME", "The format of the sum, if not FORMAT", &r.accumulator}},
        {"sum",
         {"--method", "NAMES", "plain, chunked, stochastic, ipu_f16 or ipu_f32", &r.methods}},
        {"sum", {"--chunk", "N", "Terms in a chunk", &r.chunk}}};
  }

  void refuse_options_of_other_actions() {
    const auto given = [](const auto* target) {
      return *target != std::decay_t<decltype(*target)>{};
    };
    for (const ActionOption& option : action_options()) {
      if (option.actions.find(request_.action) != std::string_view::npos ||
          !std::visit(given, option.argument.target)) {
        continue;
      }
      throw usage_error(fmt::format("{} takes no {}", request_.action, option.argument.name),
                        fmt::format("that option is for {}", option.actions));
    }
  }

  NumericsRequest request_;
};

const Register<Command, NumericsCommand> kNumerics{
    "numerics", "Explore number formats: their codes, rounding, scales and sums"};

}  // namespace
}  // namespace warpsim
