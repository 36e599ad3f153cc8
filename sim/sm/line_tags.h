// The tags of a read-only cache: four ways, least recently used out, lines of 128 bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/param.h"

namespace warpsim {

class LineTags {
 public:
  struct Entry {
    Address line = 0;  // 0 if empty
    Cycle ready = 0;   // kNever while its arrival is unknown
    bool prefetched = false;
  };

  // Declares `size` in `scope`.
  LineTags(const Scope& scope, std::int64_t default_bytes, std::string_view doc);

  std::uint64_t lines() const { return sets_ * kWays; }

  Entry* find(Address line);
  Entry* touch(Address line);  // find, and make it the most recently used
  void insert(const Entry& entry);
  void set_ready(Address line, Cycle ready);           // if it is there, and waits
  void preload(Address first_line, Address end_line);  // as many as fit
  void clear() { entries_.clear(); }

 private:
  static constexpr int kWays = 4;

  Entry* set_of(Address line);  // most recently used first
  void grow(std::size_t least);

  std::uint64_t sets_;
  std::vector<Entry> entries_;  // as far as they have been used, as most kernels are short
};

}  // namespace warpsim
