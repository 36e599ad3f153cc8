// The body of a kernel or function: scopes, labels and statements.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ptx/parse/parser.h"

namespace warpsim::ptx {
namespace {

constexpr int kMostOpenLabels = 10'000;  // the passes take time by the square of this

class BodyParser {
 public:
  BodyParser(Parser& parser, bool is_kernel) : parser_{parser}, is_kernel_{is_kernel} {}

  void parse() {
    parser_.carry.reset();
    parser_.call_targets.clear();
    parser_.linkage = Linkage::none;
    parser_.lines.start_function();
    const Token last = parse_scope();
    for (const Branch& branch : unresolved_) {
      tokens_.fail(branch.label,
                   fmt::format("there is no label '{}' in scope", printable(branch.label.text)),
                   did_you_mean(branch.label.text, all_labels_));
    }
    check_nesting_of_branches();
    for (Statement& statement : statements_) {
      statement.stays_rolled = parser_.no_unrolling || rolled_.contains(statement.target);
    }
    // Control may not run off the end.
    const bool ends = !statements_.empty() && !statements_.back().guard &&
                      (statements_.back().op.opcode == Opcode::exit ||
                       statements_.back().op.opcode == Opcode::ret);
    const auto to_the_end = [&](const Statement& statement) {
      return statement.op.opcode == Opcode::bra && statement.target == statements_.size();
    };
    if (ends && std::none_of(statements_.begin(), statements_.end(), to_the_end)) return;
    statements_.push_back(make_statement(started_at(last), is_kernel_ ? "exit" : "ret", {}, {}));
  }

 private:
  using Labels = std::map<std::string_view, std::uint32_t>;
  struct Branch {
    std::size_t statement;
    Token label;
  };

  Statement started_at(const Token& token) const {
    return {.line = token.line, .column = token.column, .source = parser_.lines.current()};
  }

  // A label is open from the first to the last place that defines or names it.
  void check_nesting_of_branches() const {
    if (all_labels_.size() <= kMostOpenLabels) return;
    std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> spans;
    for (std::uint32_t at = 0; at < statements_.size(); ++at) {
      if (statements_[at].op.opcode != Opcode::bra) continue;
      const std::uint32_t label = statements_[at].target;
      auto& span = spans.try_emplace(label, label, label).first->second;
      span = {std::min(span.first, at), std::max(span.second, at)};
    }
    std::vector<int> opened(statements_.size() + 1);
    for (const auto& [label, span] : spans) {
      ++opened[span.first];
      --opened[span.second];
    }
    int open = 0;
    for (std::size_t at = 0; at < statements_.size(); ++at) {
      open += opened[at];
      if (open <= kMostOpenLabels) continue;
      tokens_.fail({.line = statements_[at].line, .column = statements_[at].column},
                   fmt::format("branches and loops nest more than {} deep", kMostOpenLabels));
    }
  }

  // Returns the closing brace.
  Token parse_scope() {
    if (parser_.symbols.depth() > kDeepestNesting) {
      tokens_.fail(tokens_.peek(), fmt::format("scopes nest more than {} deep", kDeepestNesting));
    }
    tokens_.expect("{");
    parser_.symbols.open_scope();
    Labels labels;
    const auto first_branch = static_cast<std::ptrdiff_t>(unresolved_.size());
    while (!tokens_.at("}")) parse_item(labels);
    parser_.symbols.close_scope();

    const auto resolve = [&](const Branch& branch) {
      const auto label = labels.find(branch.label.text);
      if (label != labels.end()) statements_[branch.statement].target = label->second;
      return label != labels.end();
    };
    unresolved_.erase(
        std::remove_if(unresolved_.begin() + first_branch, unresolved_.end(), resolve),
        unresolved_.end());
    return tokens_.take();
  }

  void parse_item(Labels& labels) {
    if (tokens_.at("{")) {
      parse_scope();
    } else if (tokens_.at(Token::Kind::directive)) {
      parse_directive();
    } else if (!tokens_.accept(";")) {
      const std::optional<Operand> guard = parse_guard();
      const Token word = tokens_.expect(Token::Kind::word, "an instruction or '}'");
      if (!guard && tokens_.accept(":")) {
        parse_label(word, labels);
      } else {
        parse_instruction(parser_.take_modifiers(word), guard);
      }
    }
  }

  void parse_directive() {
    if (tokens_.accept(".loc")) {
      parser_.lines.read_loc(parser_);
    } else if (tokens_.accept(".file")) {
      parser_.lines.read_file(parser_);
    } else if (tokens_.accept(".pragma")) {
      if (tokens_.at("\"nounroll\"")) rolled_.insert(statements_.size());
      tokens_.skip_to(";");
    } else if (!parse_variables(parser_, tokens_.accept(".extern"))) {
      parser_.fail_on_directive(".reg|.shared|.local|.param|.global|.const|.loc|.pragma");
    }
  }

  void parse_label(const Token& name, Labels& labels) {
    if (tokens_.accept(".callprototype")) {
      parser_.call_targets[name.text] = {parse_prototype(parser_)};
    } else if (tokens_.accept(".calltargets")) {
      CallTargets& targets = parser_.call_targets[name.text] = {};
      do {
        targets.functions.push_back(parse_function_name(parser_));
      } while (tokens_.accept(","));
    } else if (tokens_.accept(".branchtargets")) {
      std::vector<Token>& targets = branch_tables_[name.text] = {};
      do {
        targets.push_back(tokens_.expect(Token::Kind::word, "a label"));
      } while (tokens_.accept(","));
    } else {
      if (!labels.emplace(name.text, statements_.size()).second) {
        tokens_.fail(name, fmt::format("label '{}' is defined twice", printable(name.text)));
      }
      all_labels_.emplace_back(name.text);
    }
  }

  Operand parse_register(Type type, std::string_view what) {
    const Token name = tokens_.expect(Token::Kind::word, what);
    const Symbol symbol = parser_.find(name);
    if (symbol.kind != Symbol::Kind::reg || symbol.type == Type::none ||
        bytes_of(symbol.type) != bytes_of(type)) {
      tokens_.fail(name, fmt::format("'{}' is not {}", printable(name.text), what));
    }
    return Operand::of_register(symbol.index, type);
  }

  std::optional<Operand> parse_guard() {
    if (!tokens_.accept("@")) return std::nullopt;
    const bool negated = tokens_.accept("!");
    Operand guard = parse_register(Type::pred, "a predicate");
    guard.negated = negated;
    return guard;
  }

  void parse_instruction(const Token& name, const std::optional<Operand>& guard) {
    if (statements_.size() >= kMostStatements) {
      tokens_.fail(name, fmt::format("a kernel has at most {} instructions", kMostStatements));
    }
    Statement statement = started_at(name);
    statement.guard = guard;
    statement.spelling = name.text;
    try {
      if (name.text == "brx.idx" || name.text == "brx.idx.uni" || name.text == "brx.uni.idx") {
        parse_indexed_branch(statement);
      } else {
        parse_decoded(statement, name);
      }
    } catch (const Unsupported& refusal) {
      tokens_.skip_to(";");
      statement.op = {};
      statement.target = static_cast<std::uint32_t>(parser_.module.refusals.size());
      statements_.push_back(statement);
      parser_.module.refusals.push_back(refusal);
    }
    tokens_.expect(";");
  }

  void parse_decoded(Statement statement, const Token& name) {
    auto known = parser_.decoded.find(name.text);
    if (known == parser_.decoded.end()) {
      known = parser_.decoded.emplace(name.text, decode_for_target(parser_, name)).first;
    }
    statement.form = known->second.form;
    statement.op = known->second.op;
    if (statement.op.opcode == Opcode::ret && is_kernel_) statement.op.opcode = Opcode::exit;
    if (statement.op.opcode == Opcode::bra) {
      add_branch(std::move(statement), tokens_.expect(Token::Kind::word, "a label"));
    } else if (statement.op.opcode == Opcode::call) {
      parse_call(parser_, std::move(statement));
    } else {
      parse_operands(parser_, std::move(statement), name);
    }
  }

  void add_branch(Statement branch, const Token& label) {
    unresolved_.push_back({statements_.size(), label});
    statements_.push_back(std::move(branch));
  }

  // A jump table becomes a comparison and a branch for each of its labels.
  void parse_indexed_branch(Statement origin) {
    const Operand index = parse_register(Type::u32, "a 32-bit register");
    tokens_.expect(",");
    const auto table = branch_tables_.find(tokens_.peek().text);
    if (table == branch_tables_.end()) tokens_.fail_expecting("the name of a .branchtargets list");
    parser_.expand(tokens_.take(), 2 * table->second.size(), kBytesOfStatement);
    const std::size_t skip = statements_.size();
    const bool guarded = origin.guard.has_value();
    if (guarded) {
      origin.guard->negated = !origin.guard->negated;
      statements_.push_back(make_statement(origin, "bra", {}, {}));
      origin.guard.reset();
    }
    for (std::size_t i = 0; i < table->second.size(); ++i) {
      Statement branch = make_statement(origin, "bra", {}, {});
      if (i + 1 < table->second.size()) {
        branch.guard = parser_.body.new_register(Type::pred);
        statements_.push_back(make_statement(origin, "setp.eq.u32", {*branch.guard},
                                             {index, Operand::of_immediate(i, Type::u32)}));
      }
      add_branch(std::move(branch), table->second[i]);
    }
    if (guarded) statements_[skip].target = static_cast<std::uint32_t>(statements_.size());
  }

  Parser& parser_;
  bool is_kernel_;
  Tokens& tokens_ = parser_.tokens;
  std::vector<Statement>& statements_ = parser_.body.statements;
  std::set<std::size_t> rolled_;    // where each .pragma "nounroll" stands
  std::vector<Branch> unresolved_;  // a label is known when its scope closes
  std::vector<std::string> all_labels_;
  std::map<std::string_view, std::vector<Token>> branch_tables_;
};

}  // namespace

void parse_body(Parser& parser, bool is_kernel) { BodyParser{parser, is_kernel}.parse(); }

}  // namespace warpsim::ptx
