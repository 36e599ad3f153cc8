// The ways in which a call can end early.
#pragma once

#include <string>

#include "base/error.h"
#include "driver/cuda_types.h"

namespace warpsim::driver {

// The call returns this code, as it would under CUDA.
struct CallFailed {
  Error error;
  std::string warning = {};  // for the user, where programs seldom check and the code says little
};

// The run has reached a limit or was interrupted, so the program goes no further.
struct RunStopped {};

inline void require(bool condition, Error otherwise = Error::invalid_value) {
  if (!condition) throw CallFailed{otherwise};
}

inline void require_device(int device) { require(device == 0, Error::invalid_device); }

// CUDA has it and warpsim does not. That ends the run, as bad input does.
InputError lacking(const std::string& program, const std::string& what);

}  // namespace warpsim::driver
