// Resolves a formula's names and gives each node a type, by C's rules.
#include "workload/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "workload/formula_tree.h"

namespace warpsim {
namespace {

constexpr std::size_t kMostFormulaNodes = 2000;

struct FormulaFunction {
  std::string_view name;
  FormulaNode::Kind kind;
  std::string_view parameters;

  std::size_t arity() const { return std::ranges::count(parameters, ',') + 1; }
};

constexpr std::array<FormulaFunction, 13> kFormulaFunctions{{
    {"abs", FormulaNode::Kind::abs, "x"},
    {"exp", FormulaNode::Kind::exp, "x"},
    {"floor", FormulaNode::Kind::floor, "x"},
    {"fold", FormulaNode::Kind::fold, "value, start, k, from, to, next"},
    {"hash", FormulaNode::Kind::hash, "x"},
    {"int", FormulaNode::Kind::truncate, "x"},
    {"log", FormulaNode::Kind::log, "x"},
    {"max", FormulaNode::Kind::max, "a, b"},
    {"min", FormulaNode::Kind::min, "a, b"},
    {"real", FormulaNode::Kind::to_real, "x"},
    {"shuffle", FormulaNode::Kind::shuffle, "i, n"},
    {"sqrt", FormulaNode::Kind::sqrt, "x"},
    {"sum", FormulaNode::Kind::fold, "k, from, to, term"},
}};

class FormulaCompiler {
  using Kind = FormulaNode::Kind;
  using Node = FormulaNode*;

 public:
  FormulaCompiler(FormulaTree& tree, const Names& names) : tree_{tree}, names_{names} {}

  void declare_index() {
    tree_.index = &tree_.batches.emplace_back();
    locals_.emplace_back("i", tree_.index);
  }

  void define(const YamlNode& let) {
    names_.check_new(let.key, let.key_place);
    tree_.roots.push_back(compile(parse_scalar(let)));
    locals_.emplace_back(let.key, tree_.roots.back()->batch);
  }

  Node compile(const Expression& e) {
    switch (e.kind) {
      case Expression::Kind::integer:
        return constant(Number::of(e.integer), e.place);
      case Expression::Kind::real:
        return constant(Number::of(e.real), e.place);
      case Expression::Kind::name:
        return variable(e);
      case Expression::Kind::call:
        return call(e);
      case Expression::Kind::index:
        return lookup(e);
      case Expression::Kind::choice: {
        Node condition = truth(compile(e.operands[0]));
        return choice(condition, compile_all(e, 1), e.place);
      }
      default:
        return operation(e.op, compile_all(e, 0), e.place);
    }
  }

  Node convert(Node node, bool real) {
    if (node->real() == real) return node;
    return add(real ? Kind::to_real : Kind::to_whole, real, {node}, node->place);
  }

 private:
  Node add(Kind kind, bool real, std::vector<Node> operands, const Place& place) {
    if (tree_.nodes.size() >= kMostFormulaNodes) {
      throw InputError{place, fmt::format("the formula has more than {} parts", kMostFormulaNodes)};
    }
    Column& batch = tree_.batches.emplace_back();
    batch.real = real;
    tree_.nodes.push_back({kind, Operator::add, place, std::move(operands), nullptr, &batch});
    return &tree_.nodes.back();
  }

  Node constant(const Number& number, const Place& place) {
    Node node = add(Kind::stored, number.real, {}, place);
    node->batch->fill(number);
    return node;
  }

  std::vector<Node> compile_all(const Expression& e, std::size_t first) {
    std::vector<Node> nodes;
    for (std::size_t k = first; k < e.operands.size(); ++k) nodes.push_back(compile(e.operands[k]));
    return nodes;
  }

  // Makes all of them real if one is, and says whether.
  bool promote(std::vector<Node>& nodes) {
    const bool real = std::ranges::any_of(nodes, &FormulaNode::real);
    for (Node& node : nodes) node = convert(node, real);
    return real;
  }

  Node variable(const Expression& e) {
    const auto param = names_.params.find(e.name);
    for (auto local = locals_.rbegin(); local != locals_.rend(); ++local) {
      if (local->first != e.name) continue;
      if (local->second == tree_.index && param != names_.params.end()) {
        throw InputError{e.place, "'i' is both a parameter and the index", "rename the parameter"};
      }
      Node node = add(Kind::stored, false, {}, e.place);
      node->batch = local->second;
      return node;
    }
    if (param != names_.params.end()) return constant(param->second, e.place);
    using Limits = std::numeric_limits<double>;
    if (e.name == "inf") return constant(Number::of(Limits::infinity()), e.place);
    if (e.name == "nan") return constant(Number::of(Limits::quiet_NaN()), e.place);
    if (e.name == "true" || e.name == "false") {
      return constant(Number::of(std::int64_t{e.name == "true" ? 1 : 0}), e.place);
    }
    if (names_.find_buffer(e.name) != nullptr) {
      throw InputError{e.place,
                       fmt::format("'{}' is a buffer, but a number is needed here", e.name),
                       fmt::format("its first element is {}[0]", e.name)};
    }
    std::vector<std::string> known = names_.param_names();
    for (const auto& local : locals_) known.push_back(local.first);
    for (const Buffer& buffer : names_.buffers) known.push_back(buffer.name);
    throw InputError{e.place, fmt::format("unknown name '{}'", printable(e.name)),
                     known.empty() ? "declare it under 'params'" : did_you_mean(e.name, known)};
  }

  Node lookup(const Expression& e) {
    const Buffer& buffer = names_.buffer(e.name, e.place);
    Node index = convert(compile(e.operands[0]), false);
    Node node = add(Kind::lookup, buffer.type.real(), {index}, e.place);
    node->buffer = &buffer;
    return node;
  }

  Node is_not_zero(Node node) {
    const Number zero = node->real() ? Number::of(0.0) : Number::of(std::int64_t{0});
    return operation(Operator::not_equal, {node, constant(zero, node->place)}, node->place);
  }
  Node truth(Node node) { return node->real() ? is_not_zero(node) : node; }

  Node choice(Node condition, std::vector<Node> sides, const Place& place) {
    const bool real = promote(sides);
    return add(Kind::choice, real, {condition, sides[0], sides[1]}, place);
  }

  Node operation(Operator op, std::vector<Node> operands, const Place& place) {
    if (op == Operator::logical_and || op == Operator::logical_or) {  // these skip their right side
      const bool either = op == Operator::logical_or;
      std::vector<Node> sides{is_not_zero(operands[1]),
                              constant(Number::of(std::int64_t{either ? 1 : 0}), place)};
      if (either) std::swap(sides[0], sides[1]);
      return choice(truth(operands[0]), sides, place);
    }
    if (op == Operator::logical_not) operands[0] = truth(operands[0]);
    const bool compares = op >= Operator::less && op <= Operator::not_equal;
    const bool arithmetic = op == Operator::negate || op == Operator::multiply ||
                            op == Operator::divide || op == Operator::add ||
                            op == Operator::subtract;
    const bool real = promote(operands);
    if (real && !compares && !arithmetic) {
      throw InputError{place, "this operator needs integers", "int(x) drops the fraction of x"};
    }
    Node node = add(Kind::apply, real && arithmetic, std::move(operands), place);
    node->op = op;
    return node;
  }

  static const FormulaFunction& function_of(const Expression& e) {
    const auto* found = std::ranges::find(kFormulaFunctions, e.name, &FormulaFunction::name);
    if (found == kFormulaFunctions.end()) {
      std::vector<std::string> known(kFormulaFunctions.size());
      std::ranges::transform(kFormulaFunctions, known.begin(), &FormulaFunction::name);
      throw InputError{e.place, fmt::format("unknown function '{}'", printable(e.name)),
                       did_you_mean(e.name, known)};
    }
    if (e.operands.size() != found->arity()) {
      throw InputError{e.place, fmt::format("wrong number of arguments for '{}'", e.name),
                       fmt::format("write {}({})", e.name, found->parameters)};
    }
    return *found;
  }

  Node call(const Expression& e) {
    const Kind kind = function_of(e).kind;
    if (kind == Kind::fold) return loop(e);
    std::vector<Node> operands = compile_all(e, 0);
    if (kind == Kind::to_real) return convert(operands[0], true);
    bool real = promote(operands);
    if (kind == Kind::floor || kind == Kind::truncate) {
      if (!real) return operands[0];
      return convert(add(kind, true, operands, e.place), false);
    }
    if (kind == Kind::sqrt || kind == Kind::exp || kind == Kind::log) real = true;
    if (kind == Kind::hash || kind == Kind::shuffle) real = false;
    for (Node& operand : operands) operand = convert(operand, real);
    return add(kind, real, operands, e.place);
  }

  Node declare(const Expression& name, bool real) {
    if (name.kind != Expression::Kind::name) {
      throw InputError{name.place, "this argument must be a name, such as k"};
    }
    Node node = add(Kind::stored, real, {}, name.place);
    locals_.emplace_back(name.name, node->batch);
    return node;
  }

  // sum(k, from, to, term) is fold(total, 0, k, from, to, total + term).
  Node loop(const Expression& e) {
    const bool sums = e.name == "sum";
    const Expression* arguments = &e.operands[sums ? 0 : 2];
    Node start = sums ? constant(Number::of(std::int64_t{0}), e.place) : compile(e.operands[1]);
    Node from = convert(compile(arguments[1]), false);
    Node to = convert(compile(arguments[2]), false);

    const std::size_t outer = locals_.size();
    Node value =
        sums ? add(Kind::stored, false, {}, e.place) : declare(e.operands[0], start->real());
    Node counter = declare(arguments[0], false);
    Node next = compile(arguments[3]);
    if (next->real() && !value->real()) {
      value->batch->real = true;
      if (!sums) next = compile(arguments[3]);
    }
    if (sums) next = operation(Operator::add, {value, next}, e.place);
    locals_.resize(outer);

    const bool real = value->real();
    start = convert(start, real);
    next = convert(next, real);
    return add(Kind::fold, real, {value, start, counter, from, to, next}, e.place);
  }

  FormulaTree& tree_;
  const Names& names_;
  std::vector<std::pair<std::string, Column*>> locals_;  // the innermost last
};

}  // namespace

ElementFormula::ElementFormula(const YamlNode& text, const YamlNode* let, const Names& names,
                               bool real)
    : tree_{std::make_unique<FormulaTree>()} {
  FormulaCompiler compiler{*tree_, names};
  compiler.declare_index();
  if (let != nullptr) {
    for (const YamlNode& part : let->map()) compiler.define(part);
  }
  FormulaNode* result = compiler.compile(parse_scalar(text));
  tree_->roots.push_back(compiler.convert(result, real));
}

ElementFormula::~ElementFormula() = default;

Column& ElementFormula::indices() { return *tree_->index; }
const Column& ElementFormula::evaluate(int lanes) { return tree_->evaluate(lanes); }
std::int64_t ElementFormula::work() const { return tree_->work; }

Number evaluate_number(const Expression& expression, const Names& names) {
  // A list of values may hold many thousands of plain numbers.
  if (expression.kind == Expression::Kind::integer)
    return {false, expression.integer, expression.real};
  if (expression.kind == Expression::Kind::real) return Number::of(expression.real);
  FormulaTree tree;
  tree.roots.push_back(FormulaCompiler{tree, names}.compile(expression));
  return tree.evaluate(1)[0];
}

}  // namespace warpsim
