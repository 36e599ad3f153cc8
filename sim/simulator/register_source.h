// The key that says who counts a kernel's registers. Only `ptxas` makes results depend on what is
// installed, so it is never the default.
#pragma once

#include <map>
#include <string>

#include "base/param.h"

namespace warpsim {

class RegisterSource {
 public:
  explicit RegisterSource(const Scope& root);

  // By entry; empty if our own counts stand. Throws InputError if ptxas is missing or refuses.
  std::map<std::string, int> counts(const std::string& ptx, const std::string& file,
                                    int compute_capability) const;

  std::string_view label() const { return *name_ == "ptxas" ? "ptxas" : "est."; }

 private:
  Param<std::string> name_;
};

}  // namespace warpsim
