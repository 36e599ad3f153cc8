#include "sm/line_tags.h"

#include <algorithm>

#include "base/host_cache.h"
#include "memory/packet.h"

namespace warpsim {

LineTags::LineTags(const Scope& scope, std::int64_t default_bytes, std::string_view doc) {
  constexpr std::int64_t kSetBytes = std::int64_t{kWays} * kLineBytes;
  const Param<std::int64_t> bytes{scope,       "size", default_bytes,
                                  Unit::bytes, doc,    between(kSetBytes, 16 * kMiB)};
  sets_ = bytes / kSetBytes;
  if (bytes % kSetBytes != 0) scope.use_instead("size", bytes - bytes % kSetBytes);
}

LineTags::Entry* LineTags::set_of(Address line) {
  const bool power_of_two = (sets_ & (sets_ - 1)) == 0;
  const std::size_t first = (power_of_two ? line & (sets_ - 1) : line % sets_) * kWays;
  const std::size_t end = first + kWays + kWays;  // with the next set, which is only prefetched
  if (entries_.size() < end) [[unlikely]]
    grow(end);
  return &entries_[first];
}

[[gnu::noinline]] void LineTags::grow(std::size_t least) {
  entries_.resize(std::min<std::size_t>(2 * least, lines() + kWays));
}

LineTags::Entry* LineTags::find(Address line) {
  Entry* set = set_of(line);
  for (int way = 0; way < kWays; ++way) {
    if (set[way].line == line) return &set[way];
  }
  return nullptr;
}

LineTags::Entry* LineTags::touch(Address line) {
  Entry* set = set_of(line);
  host_prefetch_bytes(set + kWays, set + kWays + kWays);  // code mostly goes on to the next line
  for (int way = 0; way < kWays; ++way) {
    if (set[way].line != line) continue;
    for (; way > 0; --way) std::swap(set[way], set[way - 1]);
    return set;
  }
  return nullptr;
}

[[gnu::noinline]] void LineTags::insert(const Entry& entry) {
  Entry* set = set_of(entry.line);
  std::copy_backward(set, set + kWays - 1, set + kWays);
  set[0] = entry;
}

void LineTags::set_ready(Address line, Cycle ready) {
  if (Entry* entry = find(line)) entry->ready = std::min(entry->ready, ready);
}

void LineTags::preload(Address first_line, Address end_line) {
  for (Address line = first_line; line < std::min(end_line, first_line + lines()); ++line) {
    if (touch(line) == nullptr) insert({line});
  }
}

}  // namespace warpsim
