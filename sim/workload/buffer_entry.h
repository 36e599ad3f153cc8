// One entry under `buffers` or `symbols`: what it says, and the arrays that it makes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "numerics/quantize.h"
#include "workload/names.h"

namespace warpsim {

// Sets the buffer's `address` and `bytes` to zeroed memory of that size, and of its residence.
using Allocate = std::function<void(Buffer& buffer, std::uint64_t bytes, const Place& place)>;

// Everything here throws InputError.
class BufferEntry {
 public:
  // With `keep_unrounded`, a real buffer remembers the values that its elements were rounded from.
  BufferEntry(const YamlNode& entry, Names& names, bool keep_unrounded);

  struct Room {
    std::uint64_t on_device = 0;
    std::uint64_t filled = 0;  // which this computer must hold
  };
  Room least_room() const;

  // Each adds to the names, and fills what it adds.
  void make_buffer(const Allocate& allocate);  // and those of its scales and metadata
  void make_symbol(std::span<std::byte> variable);

 private:
  bool flag(const char* key, bool absent) const;
  void read_type();
  bool compressed() const { return sparse_ || scaling_.granularity != Granularity::none; }
  void make_compressed(std::int64_t count, const Allocate& allocate);
  void fill_and_add(Buffer buffer);

  const YamlNode& entry_;
  Names& names_;
  bool keep_unrounded_;
  ElementType type_;
  Scaling scaling_;
  bool sparse_ = false;
  Residence residence_ = Residence::device;
  const YamlNode* init_ = nullptr;
  std::optional<std::int64_t> count_;
};

}  // namespace warpsim
