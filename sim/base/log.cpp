#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <mutex>
#include <set>

#include "base/used_files.h"

namespace warpsim {
namespace {

// Our own, since a program that loads warpsim may use spdlog's default logger itself.
spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made{"warpsim", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    made.set_pattern("%l: %v");
    made.set_level(spdlog::level::warn);
    return made;
  }();
  return instance;
}

}  // namespace

void log_warning(std::string_view message) {
  static std::mutex mutex;
  static std::set<std::uint64_t> said;
  const std::scoped_lock lock{mutex};
  if (said.insert(hash_text(message)).second) logger().warn(message);
}

void log_info(std::string_view message) { logger().info(message); }
void set_verbose(bool verbose) {
  logger().set_level(verbose ? spdlog::level::info : spdlog::level::warn);
}

}  // namespace warpsim
