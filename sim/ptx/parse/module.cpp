// The top level of a PTX file: its header, variables, kernels and functions.
#include <fmt/core.h>

#include <utility>

#include "base/notation.h"
#include "base/units.h"
#include "ptx/parse/parser.h"
#include "ptx/words.h"

namespace warpsim::ptx {
namespace {

constexpr std::uint32_t kMostParameterBytes = 32764;
constexpr std::uint32_t kMostConstantBytes = 1 << 16;
constexpr std::uint64_t kLeastRoom = 64 << 20;
constexpr std::uint64_t kRoomForEachByte = 32;

Dim3 parse_block_shape(Parser& parser) {
  Dim3 shape;
  for (std::uint32_t* size : {&shape.x, &shape.y, &shape.z}) {
    *size = static_cast<std::uint32_t>(parse_count(parser, "a number of threads", 1, 1 << 16));
    if (size == &shape.z || !parser.tokens.accept(",")) break;
  }
  return shape;
}

void parse_entry(Parser& parser) {
  const Token name = parser.tokens.expect(Token::Kind::word, "the kernel's name");
  Entry entry{.name = std::string{name.text}, .line = name.line};
  const bool is_new = parser.symbols.declare(name.text, {.kind = Symbol::Kind::kernel});
  link_name(parser, name, Symbol::Kind::kernel, 0);
  parser.symbols.open_scope();
  parse_bracketed(parser.tokens, [&] { parse_kernel_parameter(parser, entry); });
  const bool no_unrolling = parser.no_unrolling;  // a kernel's own pragma ends with it
  parse_tuning(parser, entry);
  const bool defined = !parser.tokens.accept(";");
  const auto same_name = [&](const Entry& other) { return other.name == entry.name; };
  std::vector<Entry>& entries = parser.module.entries;
  if (defined && !is_new && !parser.has_several_units && std::ranges::any_of(entries, same_name)) {
    parser.tokens.fail(name, fmt::format("kernel '{}' is defined twice", printable(name.text)));
  }
  if (defined && !takes_definition(parser, name)) {
    skip_body(parser.tokens);
  } else if (defined) {
    if (parser.has_several_units) std::erase_if(entries, same_name);  // a .weak one
    parser.entry = &entry;
    parse_body(parser, true);
    parser.entry = nullptr;
    entry.body = std::exchange(parser.body, {});
    entries.push_back(std::move(entry));
  }
  parser.no_unrolling = no_unrolling;
  parser.symbols.close_scope();
}

void parse_top_level(Parser& parser) {
  Tokens& tokens = parser.tokens;
  const Linkage linkage = parse_linkage(tokens);
  const bool external = linkage == Linkage::external;
  parser.linkage = parser.has_several_units ? linkage : Linkage::none;
  if (tokens.at(".version") && parser.has_several_units) {
    start_unit(parser);
  } else if (tokens.accept(".entry")) {
    parse_entry(parser);
  } else if (tokens.accept(".func")) {
    parse_function(parser);
  } else if (tokens.accept(".target")) {
    parse_target(parser);
  } else if (tokens.accept(".file")) {
    parser.lines.read_file(parser);
  } else if (tokens.accept(".section")) {  // data for debuggers
    tokens.skip_to("}");
    tokens.take();
  } else if (tokens.accept(".alias")) {
    parse_alias(parser);
  } else if (tokens.accept(".pragma")) {
    parser.no_unrolling = parser.no_unrolling || tokens.at("\"nounroll\"");
    tokens.skip_to(";");
    tokens.take();
  } else if (!parse_variables(parser, external)) {
    parser.fail_on_directive(
        ".entry|.func|.global|.const|.shared|.visible|.extern|.weak|.file|.section|.pragma");
  }
}

void place_constants(Module& module) {
  std::uint32_t start = kFirstConstantOffset;
  for (const Entry& entry : module.entries) {
    start = std::max(start, round_up(entry.parameter_bytes, kFirstConstantOffset));
  }
  module.constant_end = start;
  for (Variable& variable : module.variables) {
    if (variable.space != StateSpace::constant) continue;
    variable.offset = round_up(module.constant_end, variable.alignment);
    if (variable.offset + variable.bytes - start > kMostConstantBytes) {
      throw InputError{{module.file, variable.line},
                       fmt::format("with '{}', the .const variables have more than {} bytes",
                                   printable(variable.name), kMostConstantBytes)};
    }
    module.constant_end = variable.offset + static_cast<std::uint32_t>(variable.bytes);
  }
}

}  // namespace

void parse_kernel_parameter(Parser& parser, Entry& entry) {
  parser.tokens.expect(".param");
  const Declaration declared = parse_declaration(parser);
  if (declared.type != Type::none && declared.bytes() == 0) {
    parser.tokens.fail(declared.name, "this parameter needs a size");
  }
  const std::uint32_t offset = round_up(entry.parameter_bytes, declared.alignment);
  if (offset + declared.bytes() > kMostParameterBytes) {
    parser.tokens.fail(declared.name, fmt::format("a kernel's parameters have at most {} bytes",
                                                  kMostParameterBytes));
  }
  const auto bytes = static_cast<std::uint32_t>(declared.bytes());
  entry.parameters.push_back({std::string{declared.name.text}, declared.type, offset, bytes});
  entry.parameter_bytes = offset + bytes;
  parser.declare(declared.name,
                 {.kind = Symbol::Kind::parameter, .space = StateSpace::constant, .index = offset});
}

void parse_tuning(Parser& parser, Entry& entry) {
  constexpr std::string_view kIgnored =
      ".pragma|.noreturn|.maxnctapersm|.abi_preserve|.abi_preserve_control";
  constexpr std::string_view kClusters =
      ".explicitcluster|.reqnctapercluster|.maxclusterrank|.blocksareclusters";
  Tokens& tokens = parser.tokens;
  while (tokens.at(Token::Kind::directive)) {
    const Token token = tokens.peek();
    if (tokens.accept(".maxntid")) {
      entry.max_threads = parse_block_shape(parser);
    } else if (tokens.accept(".reqntid")) {
      entry.required_threads = parse_block_shape(parser);
    } else if (tokens.accept(".maxnreg")) {
      entry.max_registers = static_cast<int>(parse_count(parser, ".maxnreg", 1, 1 << 16));
    } else if (tokens.accept(".minnctapersm")) {
      entry.min_blocks = static_cast<int>(parse_count(parser, ".minnctapersm", 1, 1 << 16));
    } else if (has_word(kIgnored, token.text) || has_word(kClusters, token.text)) {
      // A kernel that relies on clusters is refused at its first cluster instruction or register.
      if (has_word(kClusters, token.text) && !std::exchange(parser.warned_of_clusters, true)) {
        warn_at(tokens.place(token),
                fmt::format("{} is ignored: clusters are not modelled, so blocks run singly",
                            token.text));
      }
      do {
        if (tokens.take().text == "\"nounroll\"") parser.no_unrolling = true;
      } while (tokens.at(Token::Kind::number) || tokens.at(Token::Kind::string) || tokens.at(","));
      if (token.text == ".pragma") tokens.expect(";");
    } else if (parser.target.version < 30) {
      return;  // the next declaration, after a prototype with no ";"
    } else {
      parser.fail_on_directive(".maxntid|.reqntid|.maxnreg|.minnctapersm|.pragma|.noreturn");
    }
  }
}

Module parse_module(std::string_view text, const std::string& file, int warp_size,
                    bool any_warp_size) {
  Parser parser{.tokens = {text, file}, .warp_size = warp_size, .any_warp_size = any_warp_size};
  parser.room_to_expand = kLeastRoom + kRoomForEachByte * text.size();
  parser.module.file = file;
  parser.module.files = {file};
  parser.has_several_units =
      text.find("\n.version", text.find(".version")) != std::string_view::npos;
  parse_header(parser);
  while (!parser.tokens.at(Token::Kind::end)) parse_top_level(parser);
  if (parser.has_several_units) refuse_undefined_variables(parser);
  define_system_functions(parser.module);
  find_callees(parser);
  place_constants(parser.module);
  return std::move(parser.module);
}

}  // namespace warpsim::ptx
