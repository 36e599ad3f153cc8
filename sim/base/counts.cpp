#include "base/counts.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace warpsim {

struct Counts::Names {
  std::vector<std::string> sorted;
  std::unordered_map<std::string_view, std::size_t> indexes;
};

Counts::Counts(std::initializer_list<std::pair<std::string, std::uint64_t>> entries) {
  for (const auto& [name, count] : entries) set(name, count);
}

Counts::Counts(std::vector<std::string> names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  const auto made = std::make_shared<Names>();
  made->sorted = std::move(names);
  for (const std::string& name : made->sorted) made->indexes.emplace(name, made->indexes.size());
  counts_ = std::make_shared<std::vector<std::uint64_t>>(made->sorted.size());
  names_ = made;
}

std::size_t Counts::index_of(std::string_view name) const {
  if (empty()) return 0;
  const auto found = names_->indexes.find(name);
  return found == names_->indexes.end() ? size() : found->second;
}

std::uint64_t Counts::of(std::string_view name) const {
  const std::size_t index = index_of(name);
  return index < size() ? (*counts_)[index] : 0;
}

std::uint64_t Counts::at(std::string_view name) const {
  if (!contains(name)) throw std::out_of_range{"there is no count of " + std::string{name}};
  return of(name);
}

Counts::Entry Counts::entry(std::size_t index) const {
  return {names_->sorted[index], (*counts_)[index]};
}

bool Counts::operator==(const Counts& other) const {
  if (empty() || other.empty()) return size() == other.size();
  return *counts_ == *other.counts_ &&
         (names_ == other.names_ || names_->sorted == other.names_->sorted);
}

std::uint64_t& Counts::cell(std::size_t index) {
  if (counts_.use_count() > 1) counts_ = std::make_shared<std::vector<std::uint64_t>>(*counts_);
  return (*counts_)[index];
}

Counts& Counts::operator+=(const Counts& other) {
  if (empty()) return *this = other;
  if (names_ == other.names_) {
    for (std::size_t i = 0; i < size(); ++i) cell(i) += (*other.counts_)[i];
    return *this;
  }
  std::vector<std::string> missing;
  for (const Entry entry : other) {
    if (!contains(entry.first)) missing.push_back(entry.first);
  }
  if (!missing.empty()) add_names(std::move(missing));
  for (const auto& [name, count] : other) add(name, count);
  return *this;
}

std::size_t Counts::index_for(std::string_view name) {
  if (!contains(name)) add_names({std::string{name}});
  return index_of(name);
}

void Counts::add_names(std::vector<std::string> names) {
  for (const Entry entry : *this) names.push_back(entry.first);
  Counts more{std::move(names)};
  for (const auto& [name, count] : *this) more.cell(more.index_of(name)) = count;
  *this = std::move(more);
}

}  // namespace warpsim
