// Counts by name, such as those of one launch. A program may make a hundred thousand launches, so
// copies share their names, and their counts too until one is changed.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpsim {

class Counts {
 public:
  using Entry = std::pair<const std::string&, std::uint64_t>;

  // Goes through them in the order of their names.
  class Iterator {
   public:
    Iterator(const Counts& counts, std::size_t index) : counts_{&counts}, index_{index} {}
    Entry operator*() const { return counts_->entry(index_); }
    void operator++() { ++index_; }
    bool operator==(const Iterator&) const = default;

   private:
    const Counts* counts_;
    std::size_t index_;
  };

  Counts() = default;
  Counts(std::initializer_list<std::pair<std::string, std::uint64_t>> entries);
  explicit Counts(std::vector<std::string> names);  // all 0

  std::uint64_t of(std::string_view name) const;  // 0 if it is not there
  std::uint64_t at(std::string_view name) const;  // throws if it is not there
  bool contains(std::string_view name) const { return index_of(name) < size(); }
  std::size_t index_of(std::string_view name) const;  // size() if it is not there
  std::size_t size() const { return counts_ ? counts_->size() : 0; }
  bool empty() const { return size() == 0; }
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, size()}; }
  bool operator==(const Counts& other) const;

  // These add the names that are missing.
  void set(std::string_view name, std::uint64_t count) { cell(index_for(name)) = count; }
  void add(std::string_view name, std::uint64_t count) { cell(index_for(name)) += count; }
  Counts& operator+=(const Counts& other);

  // To change in place. It is valid until a name is added, or this is copied.
  std::uint64_t& cell(std::size_t index);

 private:
  struct Names;

  Entry entry(std::size_t index) const;
  std::size_t index_for(std::string_view name);
  void add_names(std::vector<std::string> names);

  std::shared_ptr<const Names> names_;
  std::shared_ptr<std::vector<std::uint64_t>> counts_;
};

}  // namespace warpsim
