// What the parts of the parser share. Each function reads one piece of PTX's grammar.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/decode.h"
#include "ptx/ir.h"
#include "ptx/parse/source_lines.h"
#include "ptx/parse/symbols.h"
#include "ptx/parse/tokens.h"

namespace warpsim::ptx {

// What the file's .version and .target lines say that changes the meaning of an instruction.
struct Target {
  int version = 0;                 // 14 for PTX 1.4
  int architecture = 0;            // 89 for sm_89
  bool doubles_as_floats = false;  // map_f64_to_f32
};

// What a .callprototype or .calltargets says of a call through a pointer.
struct CallTargets {
  Function prototype;
  std::vector<std::uint32_t> functions;  // empty for any that matches
};

enum class Linkage : std::uint8_t { none, external, visible, weak };

// A name that the units of a file share.
struct Export {
  Symbol::Kind kind = Symbol::Kind::unsupported;
  std::uint32_t index = 0;             // among the module's functions, variables or kernels
  Linkage definition = Linkage::none;  // none until a unit defines it
};

// Roughly what each takes of the host's memory, with all that it leads to.
inline constexpr std::uint64_t kBytesOfOperand = 64;
inline constexpr std::uint64_t kBytesOfStatement = 512;

struct Parser {
  Tokens tokens;
  int warp_size = 32;
  bool any_warp_size = true;
  Module module;
  mutable std::vector<std::uint32_t> addressed_functions;  // with repeats
  Symbols symbols;
  SourceLines lines;
  Target target;
  bool no_unrolling = false;                     // since a .pragma "nounroll" outside any kernel
  std::optional<std::uint32_t> reserved_shared;  // as a `variable` operand names it, once used
  std::unordered_map<std::string_view, Decoded> decoded;  // a file repeats a few spellings

  std::deque<std::string> made_names;  // that the file does not have in one piece
  std::uint64_t room_to_expand = 0;    // in bytes

  bool has_several_units = false;
  bool warned_of_clusters = false;
  std::map<std::string_view, Export> exports;
  Linkage linkage = Linkage::none;  // of what is being declared in a unit's own scope

  // Of the kernel or function that is being read.
  Body body;
  Entry* entry = nullptr;  // null in a function
  std::optional<Operand> carry;
  std::map<std::uint32_t, Operand> homes;  // local addresses of parameters, by their Symbol::index
  std::map<std::string_view, CallTargets> call_targets;  // by label

  Symbol find(const Token& name);  // throws InputError if there is none
  void declare(const Token& name, const Symbol& symbol);
  Token take_modifiers(Token name);  // ptxas reads "ld .global" as "ld.global"
  [[noreturn]] void refuse(const Token& token, std::string message) const;  // throws Unsupported
  [[noreturn]] void fail_on_directive(std::string_view known) const;        // "a|b|c"

  // Called before a few words become `count` things. Throws InputError if there is no more room.
  void expand(const Token& token, std::uint64_t count, std::uint64_t bytes_each);
};

// lanes.cpp
void refuse_if_it_assumes_32_lanes(const Parser& parser, const Statement& statement,
                                   const Token& name);

// target.cpp

void parse_header(Parser& parser);
void parse_target(Parser& parser);  // what follows ".target"

// As decode(), with the modifiers that an old target implies.
Decoded decode_for_target(const Parser& parser, const Token& name);

// Calls `read` for each item of "(a, b)", if the brackets are there.
template <typename Read>
void parse_bracketed(Tokens& tokens, Read read) {
  if (!tokens.accept("(") || tokens.accept(")")) return;
  do {
    read();
  } while (tokens.accept(","));
  tokens.expect(")");
}

// constants.cpp

struct Constant {
  Type type = Type::s64;  // or f32 or f64
  std::uint64_t bits = 0;
  bool is_unsigned = false;
};

bool at_constant(const Parser& parser);
Constant parse_constant(Parser& parser);
std::int64_t parse_offset(Parser& parser);  // "+4" or "-4" after a name; 0 if there is none
std::uint64_t parse_count(Parser& parser, std::string_view what, std::uint64_t least,
                          std::uint64_t most);

// The constant as a `type`. Throws InputError at `where` if it cannot be one.
std::uint64_t bits_as(const Parser& parser, const Constant& constant, Type type,
                      const Token& where);

// declarations.cpp

// ".align 4 .b8 name[16]", after the state space.
struct Declaration {
  Token name;
  Type type = Type::none;  // none for a texture, a sampler or a surface
  std::uint32_t alignment = 0;
  std::uint32_t vector = 1;
  std::vector<std::uint64_t> dimensions;  // the first is 0 for "[]"

  std::uint64_t bytes() const;
};

Declaration parse_declaration(Parser& parser);

// Gives a .reg, or a .param that is not a kernel's, its registers.
Symbol declare_in_registers(Parser& parser, const Declaration& declaration, bool is_param);

// A whole statement that starts with a state space. Returns false if the next one does not.
bool parse_variables(Parser& parser, bool external);

void parse_kernel_parameter(Parser& parser, Entry& entry);  // in module.cpp

// initialiser.cpp: what follows "=". It settles the size of an array declared with "[]".
void parse_initialiser(Parser& parser, Declaration& declaration, Variable& variable);

// body.cpp: from "{" to "}", into parser.body.
void parse_body(Parser& parser, bool is_kernel);

// operands.cpp: reads up to the ";" and adds the statement, or those that stand for it.
void parse_operands(Parser& parser, Statement statement, const Token& name);

// video_operands.cpp, texture_operands.cpp: the same for instructions with a syntax of their own.
void parse_video_operands(Parser& parser, Statement statement, const Token& name);
void parse_texture_operands(Parser& parser, Statement statement, const Token& name);

// module.cpp: the directives between a signature and its body.
void parse_tuning(Parser& parser, Entry& entry);

// linkage.cpp

Linkage parse_linkage(Tokens& tokens);
void start_unit(Parser& parser);  // at ".version"

// The index that an earlier unit gave to the name, or else `index`.
std::uint32_t link_name(Parser& parser, const Token& name, Symbol::Kind kind, std::uint32_t index);

// Whether a definition counts. A .weak one does not after any other.
bool takes_definition(Parser& parser, const Token& name);
void skip_body(Tokens& tokens);
void refuse_undefined_variables(Parser& parser);

// functions.cpp: each reads what follows its directive.
void parse_function(Parser& parser);
void parse_alias(Parser& parser);
Function parse_prototype(Parser& parser);
std::uint32_t parse_function_name(Parser& parser);  // returns its index

// system_functions.cpp: gives a body to each of vprintf, malloc and their kin that has none.
void define_system_functions(Module& module);

// calls.cpp
void parse_call(Parser& parser, Statement statement);
void find_callees(Parser& parser);  // of calls through pointers, once the whole module is read

// "4:88" for a result of four bytes and two parameters of eight.
std::string widths_of(const Function& function);

std::uint64_t take_function_address(const Parser& parser, const Symbol& function);
Operand address_of_code_or_argument(const Parser& parser, const Symbol& symbol, const Token& name,
                                    std::int64_t offset, Type type);

// arguments.cpp
void access_argument(Parser& parser, const Statement& access, const Symbol& argument,
                     const Token& where);
Operand new_home(Parser& parser, const Symbol& argument, std::uint32_t alignment);  // .local

// The `ld` or `st` for each register of an argument.
std::vector<Statement> move_argument(Parser& parser, const Statement& origin, Opcode how,
                                     const Symbol& argument, const Operand& home);

}  // namespace warpsim::ptx
