// A folder for a program to run in, with copies of the files that it reads.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "workload/compile_cache.h"

namespace warpsim::driver {

class WorkFolder {
 public:
  // A `path` that is empty or "-" makes a temporary one. A relative file keeps its path, unless
  // that leads out of the current folder; any other keeps only its name. Throws InputError.
  WorkFolder(const std::string& path, const std::vector<std::string>& files);
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();  // removes the copies that have not changed

  const std::string& path() const { return path_; }

 private:
  WorkFolder() = default;  // after which the destructor runs even if the constructor throws
  void copy_in(const std::string& file, const std::string& name);

  std::optional<BuildFolder> temporary_;
  std::string path_;
  std::map<std::string, std::string> copies_;  // their digests
};

}  // namespace warpsim::driver
