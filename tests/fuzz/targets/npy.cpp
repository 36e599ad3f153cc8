#include "numerics/npy.h"

#include "fuzz/target.h"

namespace warpsim::fuzz {
namespace {

void read_array(const std::string& input) { npy_values(parse_npy(input, "a.npy"), "a.npy"); }

Seeds arrays() {
  Seeds seeds;
  for (const std::string type : {"f2", "f4", "f8", "i1", "i8", "u2", "b1", "V2"}) {
    const std::string element(type[1] - '0', '\1');
    seeds.push_back(npy_header(type, {}) + element);
    seeds.push_back(npy_header(type, {2, 1}) + element + element);
  }
  return seeds;
}

const AddTarget kNpy{"npy", {read_array, arrays}};

}  // namespace
}  // namespace warpsim::fuzz
