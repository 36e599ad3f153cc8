#include "driver/work_folder.h"

#include <filesystem>

#include "base/error.h"
#include "base/used_files.h"

namespace warpsim::driver {

namespace fs = std::filesystem;

WorkFolder::WorkFolder(const std::string& path, const std::vector<std::string>& files)
    : WorkFolder{} {
  std::error_code error;
  path_ = path.empty() || path == "-" ? temporary_.emplace().file("work")
                                      : fs::absolute(path, error).string();
  fs::create_directories(path_, error);
  if (error) throw InputError{{printable(path, 200)}, "cannot make the folder: " + error.message()};

  for (const std::string& file : files) {
    fs::path name = fs::path{file}.lexically_normal();
    if (!name.has_filename()) name = name.parent_path();
    if (name.is_absolute() || *name.begin() == "..") name = name.filename();
    if (!fs::is_directory(file, error)) {
      copy_in(file, name);
      continue;
    }
    std::vector<fs::path> inside;  // first, as the copies may go there too
    for (const auto& entry : fs::recursive_directory_iterator{file, error}) {
      if (entry.is_regular_file(error)) inside.push_back(entry.path());
    }
    for (const fs::path& each : inside) copy_in(each, name / each.lexically_relative(file));
  }
}

// It overwrites nothing, so what it removes later is always its own.
void WorkFolder::copy_in(const std::string& file, const std::string& name) {
  const fs::path copy = fs::path{path_} / name;
  std::error_code error;
  const bool is_new = !fs::exists(fs::symlink_status(copy, error));
  fs::create_directories(copy.parent_path(), error);
  fs::copy_file(file, copy, error);
  if (error) {
    std::error_code ignored;
    if (is_new) fs::remove(copy, ignored);  // a part of it would be in the next run's way
    throw InputError{{printable(file, 200)},
                     "cannot copy it into " + printable(path_, 200) + ": " + error.message()};
  }
  note_used_file(file);
  if (!temporary_) copies_[copy] = digest_of_file(copy);
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  for (const auto& [copy, digest] : copies_) {
    if (digest_of_file(copy) == digest) fs::remove(copy, ignored);
  }
}

}  // namespace warpsim::driver
