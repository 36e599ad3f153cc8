#include "trace/written/body_compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "trace/written/instruction_reader.h"

namespace warpsim {
namespace {

FormulaNames thread_names(const TraceProgram& program) {
  const auto threads = static_cast<std::int64_t>(program.block.count());
  const Formula::Term first_of_warp{kWarpVariable, program.warp_size};
  return {
      {"lane", {.per_lane = 1}},
      {"warp", {.terms = {{kWarpVariable, 1}}}},
      {"tid", {.per_lane = 1, .terms = {first_of_warp}}},
      {"bid", {.terms = {{kBlockVariable, 1}}}},
      {"gtid", {.per_lane = 1, .terms = {first_of_warp, {kBlockVariable, threads}}}},
      {"ntid", {.constant = threads}},
      {"nblocks", {.constant = static_cast<std::int64_t>(program.grid.count())}},
  };
}

// "n + 1 i" is a count and a counter. In "n + i", the name belongs to the count.
std::pair<Fragment, Fragment> count_and_counter(const TraceLine& line) {
  const Fragment& rest = line.rest;
  if (rest.empty()) {
    line.word.fail(fmt::format("{} needs a count", line.word.text),
                   fmt::format("{} 8 i", line.word.text));
  }
  const std::size_t blank = rest.text.rfind(' ');
  if (blank == std::string_view::npos) return {rest, {}};
  const Fragment count = rest.part(0, blank);
  const Fragment counter = rest.part(blank);
  const bool complete = is_name_character(count.text.back()) || count.text.back() == ')';
  if (complete && counter.is_name()) return {count, counter};
  return {rest, {}};
}

class BodyCompiler {
 public:
  BodyCompiler(FormulaNames names, TraceSize& size, TraceProgram& program)
      : names_{std::move(names)}, size_{size}, program_{program} {
    names_.merge(thread_names(program));
  }

  void compile_kernel(const TraceLine& kernel) {
    compile(kernel.body);
    if (!ends_in_exit_) {
      Fragment exit = kernel.end;
      exit.text = "exit";
      reader_.read(exit);
    }
    program_.kernel.registers = std::max(reader_.registers(), 1);
  }

 private:
  using Kind = TraceStep::Kind;

  void compile(const std::vector<TraceLine>& lines) {
    for (const TraceLine& line : lines) {
      size_.add(line.whole);
      const std::string_view word = line.word.text;
      if (!word.starts_with('.')) {
        reader_.read(line.whole);
        ends_in_exit_ =
            program_.kernel.instructions.back().action == Action::exit && !word.starts_with('@');
        continue;
      }
      if (word == ".if") {
        compile_if(line);
      } else if (word == ".repeat") {
        compile_repeat(line);
      } else if (word == ".unroll") {
        compile_unroll(line);
      } else {
        line.word.fail(fmt::format("{} does not belong inside a kernel", word),
                       word == ".param" ? "put it before the .kernel" : "is an .end missing?");
      }
      ends_in_exit_ = false;
    }
  }

  void compile_if(const TraceLine& line) {
    if (line.rest.empty()) line.word.fail(".if needs a condition", ".if lane < 8");
    const SimtStack::Pc branch = add(Kind::branch, line, program_.add(line.rest.formula(names_)));
    compile(line.body);
    SimtStack::Pc otherwise = here();
    if (!line.otherwise.empty()) {
      const SimtStack::Pc jump = add(Kind::jump, line, TraceStep::kNone);
      otherwise = here();
      compile(line.otherwise);
      program_.steps[jump].join = here();
    }
    program_.steps[branch].target = otherwise;
    program_.steps[branch].join = here();
    drop_if_empty(branch);
  }

  void compile_repeat(const TraceLine& line) {
    const auto [count, counter] = count_and_counter(line);
    const int value = program_.add(count.formula(names_));
    const int variable = kFirstLoopVariable + 2 * loop_depth_++;
    program_.variables = std::max(program_.variables, variable + 2);
    const SimtStack::Pc enter = add(Kind::enter_loop, line, value);
    compile_with(counter, {.terms = {{variable, 1}}}, line.body);
    for (const SimtStack::Pc pc : {enter, add(Kind::next_pass, line, value)}) {
      program_.steps[pc].counter = variable;
      program_.steps[pc].target = enter + 1;
      program_.steps[pc].join = here();
    }
    --loop_depth_;
    drop_if_empty(enter);
  }

  void compile_unroll(const TraceLine& line) {
    const auto [count, counter] = count_and_counter(line);
    const std::int64_t copies = count.constant(names_, "the count of .unroll");
    if (copies > 1) (size_ + least_size_of(line.body) * copies).check(line.whole);
    const std::size_t steps = program_.steps.size();
    const std::size_t instructions = program_.kernel.instructions.size();
    compile_with(counter, {.constant = 0}, line.body);  // checked even if no copy is wanted
    if (copies <= 0) {
      program_.steps.resize(steps);
      program_.kernel.instructions.resize(instructions);
    }
    for (std::int64_t copy = 1; copy < copies && !line.body.empty(); ++copy) {
      compile_with(counter, {.constant = copy}, line.body);
    }
  }

  void compile_with(const Fragment& counter, Formula value, const std::vector<TraceLine>& body) {
    if (counter.empty()) return compile(body);
    check_new_name(counter, names_);
    const auto entry = names_.emplace(counter.text, std::move(value)).first;
    compile(body);
    names_.erase(entry);
  }

  SimtStack::Pc here() const { return static_cast<SimtStack::Pc>(program_.steps.size()); }
  InstructionIndex next_instruction() const {
    return static_cast<InstructionIndex>(program_.kernel.instructions.size());
  }

  SimtStack::Pc add(Kind kind, const TraceLine& line, int value) {
    program_.steps.push_back(
        {.kind = kind, .instruction = next_instruction(), .line = line.word.line, .value = value});
    return here() - 1;
  }

  // A construct that holds no instruction has no effect, however large its count.
  void drop_if_empty(SimtStack::Pc start) {
    if (program_.steps[start].instruction == next_instruction()) program_.steps.resize(start);
  }

  // Found without compiling, so that a trace that is far too large is refused at once.
  TraceSize least_size_of(const std::vector<TraceLine>& lines) const {
    TraceSize size;
    for (const TraceLine& line : lines) {
      const std::int64_t copies = line.word.text == ".unroll" ? least_copies(line) : 1;
      size = size + TraceSize::of(line.whole) + least_size_of(line.body) * copies +
             least_size_of(line.otherwise);
    }
    return size;
  }

  std::int64_t least_copies(const TraceLine& unroll) const {
    try {
      return std::max<std::int64_t>(1, count_and_counter(unroll).first.constant(names_, {}));
    } catch (const InputError&) {
      return 1;  // it names a counter, or is wrong
    }
  }

  FormulaNames names_;
  TraceSize& size_;
  TraceProgram& program_;
  InstructionReader reader_{program_, names_};
  int loop_depth_ = 0;
  bool ends_in_exit_ = false;
};

}  // namespace

void check_new_name(const Fragment& name, const FormulaNames& names) {
  static const FormulaNames kThreadNames = thread_names({});
  if (!name.is_name()) {
    name.fail(fmt::format("expected a name, not '{}'", printable(name.text)),
              "a name has letters, digits and '_', and a space after it");
  }
  if (names.contains(name.text) || kThreadNames.contains(name.text)) {
    name.fail(fmt::format("the name '{}' is already in use", printable(name.text)));
  }
}

void compile_body(const TraceLine& kernel, FormulaNames names, TraceSize& size,
                  TraceProgram& program) {
  BodyCompiler{std::move(names), size, program}.compile_kernel(kernel);
}

}  // namespace warpsim
