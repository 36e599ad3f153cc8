#include "trace/accelsim/accelsim_trace.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>

#include "base/log.h"
#include "ptx/lower.h"
#include "trace/accelsim/bodies.h"
#include "trace/accelsim/command_list.h"

namespace warpsim {
namespace accelsim {
namespace {

constexpr int kOldestKnown = 70;  // the generations of opcode_table.cpp
constexpr int kNewestKnown = 90;

class TraceReader {
 public:
  explicit TraceReader(const AccelSimOptions& options)
      : go_on_{options.go_on},
        capability_{options.compute_capability},
        spool_{std::make_shared<Spool>(options.memory_bytes)} {}

  AccelSimCommand read_kernel(const ListedCommand& listed) {
    const TraceFile file{listed.file, listed.place};
    Lines lines{file, go_on_};
    const Header header = read_header(lines);
    const Place place{listed.file};
    check_generation(place, header.binary_version);
    Code& code = code_for(header);
    LaunchReader reader{header, code, spool_};
    if (is_tracez(listed.file)) {
      read_tracez_body(file, lines, reader);
    } else {
      read_text_body(lines, reader);
    }
    Launch launch = reader.finish(place);
    for (const std::string& remark : reader.remarks()) warn_once(place, remark);
    for (const std::string& remark : code.remarks()) warn_once(place, remark);
    const int stream =
        streams_.try_emplace(header.stream, static_cast<int>(streams_.size())).first->second;
    return {.launch = std::move(launch), .stream = stream, .place = place};
  }

 private:
  // A trace that does not say has 0.
  void check_generation(const Place& place, int version) {
    if (version == 0) return;
    if (version < kOldestKnown || version > kNewestKnown) {
      warn_once(place, fmt::format("its binary version is {}, and only the opcodes of sm_{} to "
                                   "sm_{} are known; it is read as one of those",
                                   version, kOldestKnown, kNewestKnown));
    } else if (capability_ > 0 && version / 10 > capability_ / 10) {
      warn_once(place, fmt::format("this is code for sm_{}, which a real sm_{} could not run; what "
                                   "that lacks is timed by the machine's keys all the same",
                                   version, capability_));
    }
  }

  // Launches of one kernel share its addresses in the instruction caches, and its profile.
  Code& code_for(const Header& header) {
    const auto [entry, added] =
        codes_.try_emplace({header.name, header.registers, header.binary_version});
    if (added) {
      entry->second.kernel()->name = ptx::plain_name(header.name);
      entry->second.kernel()->registers = header.registers;
    }
    return entry->second;
  }

  // A trace may have thousands of files with the same flaw, in which only the numbers differ.
  void warn_once(const Place& place, const std::string& remark) {
    std::string kind = remark;
    std::erase_if(kind, [](char c) { return c >= '0' && c <= '9'; });
    if (!warned_.insert(kind).second) return;
    log_warning(fmt::format("{}: {}", printable(place.text(), 400), remark));
  }

  std::function<bool()> go_on_;
  int capability_;
  std::shared_ptr<Spool> spool_;
  std::map<std::tuple<std::string, int, int>, Code> codes_;
  std::map<std::uint64_t, int> streams_{{0, 0}};
  std::set<std::string> warned_;
};

}  // namespace
}  // namespace accelsim

std::vector<AccelSimCommand> read_accelsim_trace(const std::string& path,
                                                 const AccelSimOptions& options) {
  using namespace accelsim;
  if (options.warp_size != kTraceLanes) {
    throw InputError{{path},
                     fmt::format("this was traced with warps of {} threads, and the machine's "
                                 "have {}",
                                 kTraceLanes, options.warp_size),
                     fmt::format("add --set sm.warp_size={}", kTraceLanes)};
  }
  const CommandList list = read_command_list(path);
  if (!list.remark.empty()) log_warning(list.remark);
  TraceReader reader{options};
  std::vector<AccelSimCommand> commands;
  std::uint64_t launches = 0;
  try {
    for (const ListedCommand& listed : list.commands) {
      if (launches == options.most_launches) break;
      if (listed.file.empty()) {
        commands.push_back({.copy_to = on_device(listed.copy_to),
                            .copy_bytes = listed.copy_bytes,
                            .place = listed.place});
      } else {
        commands.push_back(reader.read_kernel(listed));
        ++launches;
      }
    }
  } catch (const Lines::Stopped&) {
    return {};
  }
  return commands;
}

}  // namespace warpsim
