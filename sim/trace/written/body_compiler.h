// Turns the lines inside a .kernel into steps. Directives become branches for the SIMT stack.
#pragma once

#include "trace/written/outline.h"
#include "trace/written/trace_program.h"
#include "trace/written/trace_size.h"

namespace warpsim {

// Refuses a name that is malformed or already means something.
void check_new_name(const Fragment& name, const FormulaNames& names);

// The program has its grid, block and warp size already. `names` are the trace's parameters.
void compile_body(const TraceLine& kernel, FormulaNames names, TraceSize& size,
                  TraceProgram& program);

}  // namespace warpsim
