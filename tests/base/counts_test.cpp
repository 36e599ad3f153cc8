#include "base/counts.h"

#include "support/catch.h"

namespace warpsim {
namespace {

TEST_CASE("Changing a copy of some counts leaves the first as it was") {
  const Counts first{{"b", 2}, {"a", 1}};
  Counts copy = first;
  copy.add("b", 5);
  CHECK(first == Counts{{"a", 1}, {"b", 2}});
  CHECK(copy == Counts{{"a", 1}, {"b", 7}});
}

TEST_CASE("A sum of counts has the names of both, in order") {
  Counts sum{{"c", 3}, {"a", 1}};
  sum += Counts{{"b", 20}, {"c", 30}};
  std::string listed;
  for (const auto& [name, count] : sum) listed += name + std::to_string(count);
  CHECK(listed == "a1b20c33");
  CHECK(sum.of("d") == 0);
  CHECK_THROWS(sum.at("d"));
}

}  // namespace
}  // namespace warpsim
