// A workload file: see docs/workloads.md. Its parts are read in the order of these functions,
// since each may use the names that those before it declare.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "exec/program.h"
#include "workload/buffer_entry.h"
#include "workload/cuda_compiler.h"
#include "workload/expectation.h"
#include "workload/host_steps.h"
#include "workload/launch_entry.h"
#include "workload/names.h"

namespace warpsim {

using PlannedStep = std::variant<PlannedLaunch, PlannedHostStep>;

class Workload {
 public:
  // Each of `overrides` is a scalar whose key is a parameter. Everything here throws InputError.
  Workload(const std::string& path, const std::vector<YamlNode>& overrides);

  Ptx ptx() const;  // read, or compiled from CUDA

  // Filling buffers can take long, so these first find the mistakes that need none of them.
  void check_room(std::uint64_t free_on_device);
  void check_formulas() const;
  std::vector<PlannedLaunch> launches_ahead(const Program& program) const;  // without arguments

  void make_buffers(const Allocate& allocate);
  void set_symbols(const Program& program);
  std::vector<PlannedStep> steps(const Program& program) const;
  std::vector<Expectation> expectations() const;  // they point into this workload

  const Names& names() const { return names_; }

 private:
  const YamlNode& section(std::string_view key) const;  // null if the file lacks it
  void read_params(const std::vector<YamlNode>& overrides);
  void check_requirements() const;
  void check_total(std::int64_t launches, std::int64_t least) const;
  bool has_reference() const;
  CudaSource cuda_source(const YamlNode& cuda) const;

  YamlNode document_;
  Names names_;
};

}  // namespace warpsim
