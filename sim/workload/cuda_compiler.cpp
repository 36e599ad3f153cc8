#include "workload/cuda_compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/files.h"
#include "base/log.h"
#include "base/shipped.h"
#include "base/used_files.h"
#include "workload/compile_cache.h"
#include "workload/process.h"

namespace warpsim {
namespace {

constexpr const char* kCompilerVariable = "WARPSIM_CUDA_COMPILER";

// The file that is really compiled. nvcc hands its arguments to a shell, so users' paths, defines
// and names go here instead.
std::string wrapper_of(const CudaSource& source) {
  const auto one_line = [&](const std::string& text, const char* refused) {
    if (text.find_first_of(refused) == std::string::npos) return text;
    throw InputError{source.place, fmt::format("'{}' has a character that the compiler cannot take",
                                               printable(text))};
  };
  std::string text;
  for (const auto& define : source.defines) {
    text += fmt::format("#define {} {}\n", define.first, one_line(define.second, "\r\n"));
  }
  const std::string path = std::filesystem::absolute(source.path).string();
  text += fmt::format("#include \"{}\"\n", one_line(path, "\"\r\n"));
  // Taking its address instantiates a template. An error in that is shown at the workload.
  for (std::size_t k = 0; k < source.instances.size(); ++k) {
    text += fmt::format("#line {} \"{}\"\nvoid* warpsim_kernel_{} = (void*){};\n", k + 1,
                        "kernels to instantiate", k, one_line(source.instances[k], "\r\n"));
  }
  return text;
}

bool has_flag(const std::vector<std::string>& flags, std::initializer_list<const char*> starts) {
  return std::ranges::find_first_of(flags, starts, [](const std::string& flag, const char* start) {
           return flag.starts_with(start);
         }) != flags.end();
}

bool names_architecture(const std::vector<std::string>& flags) {
  return has_flag(flags, {"-arch", "--gpu-architecture", "-gencode", "--generate-code"});
}

bool is_clang(const std::string& compiler) {
  return std::filesystem::path{compiler}.filename().string().find("clang") != std::string::npos;
}

std::vector<std::string> compiler_command(const std::string& compiler,
                                          const std::vector<std::string>& flags, bool old) {
  std::vector<std::string> command{compiler};
  if (!has_flag(flags, {"-std", "--std"})) command.emplace_back("-std=c++17");
  if (is_clang(compiler)) {
    const std::string headers = shipped_root() + "/workloads/clang";
    command.insert(
        command.end(),
        {"-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "-S", "-O3",
         "-gline-directives-only", "-Wno-unknown-cuda-version", "-Xclang", "-target-feature",
         "-Xclang", "+ptx70", "-I", headers, "-include", headers + "/cuda_runtime.h"});
    if (!has_flag(flags, {"--cuda-gpu-arch", "--offload-arch"}))
      command.emplace_back("--cuda-gpu-arch=sm_80");
  } else {
    command.insert(command.end(), {"-ptx", "-lineinfo"});
    if (!names_architecture(flags)) command.emplace_back(old ? "-arch=sm_80" : "-arch=sm_89");
  }
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

// A virtual architecture alone spares the time of NVIDIA's assembler.
std::vector<std::string> program_command(const std::string& compiler,
                                         const std::vector<std::string>& flags, int capability) {
  std::vector<std::string> command{compiler, "-cudart", "shared"};
  if (!has_flag(flags, {"-G", "--device-debug"})) command.emplace_back("-lineinfo");
  const int architecture = capability >= 89   ? 89
                           : capability >= 86 ? 86
                           : capability >= 80 ? 80
                                              : 75;
  if (!names_architecture(flags)) command.push_back(fmt::format("-arch=compute_{}", architecture));
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

std::string write_into(const BuildFolder& build, const char* name, const std::string& text) {
  OutputFile file{build.file(name)};
  file.write(text);
  file.commit();
  return file.path();
}

void check_compiled(ProcessResult result, const std::string& compiler, const CudaSource& source) {
  result.output.erase(result.output.find_last_not_of('\n') + 1);
  if (!result.succeeded) {
    const bool lacks_main =
        result.output.find("undefined reference to `main'") != std::string::npos;
    throw InputError{
        source.place,
        fmt::format("{} could not compile {}:\n{}", compiler, printable(source.path, 200),
                    result.output),
        lacks_main ? "it has no main; `sim init` writes a workload for kernels alone" : ""};
  }
  if (!result.output.empty()) log_info(result.output);
}

// The user's files among those that the compiler listed in `build`.
std::vector<std::string> inputs_of(const BuildFolder& build, const std::string& folder) {
  std::vector<std::string> inputs = parse_dependencies(read_text(build.file("kernel.d")));
  for (std::string& path : inputs) path = (std::filesystem::path{folder} / path).string();
  std::erase_if(inputs, [&](const std::string& path) {
    std::error_code ignored;  // nvcc also lists the names in #line directives
    return path.starts_with(build.file("")) || !std::filesystem::exists(path, ignored);
  });
  return inputs;
}

std::string needed_compiler(const Place& place) {
  if (auto compiler = find_cuda_compiler()) return *compiler;
  const char* chosen = std::getenv(kCompilerVariable);
  if (chosen != nullptr && *chosen != '\0') {
    throw InputError{place, fmt::format("cannot find '{}', which {} names", printable(chosen),
                                        kCompilerVariable)};
  }
  throw InputError{place, "compiling CUDA needs nvcc or clang, and neither is on the PATH",
                   "install clang, or compile elsewhere with `nvcc -ptx -lineinfo` and use 'ptx:'"};
}

}  // namespace

std::optional<std::string> find_cuda_compiler() {
  const char* chosen = std::getenv(kCompilerVariable);
  if (chosen != nullptr && *chosen != '\0') return find_program(chosen);
  for (const char* name : {"nvcc", "/usr/local/cuda/bin/nvcc", "clang++", "clang"}) {
    if (auto compiler = find_program(name)) return compiler;
  }
  for (int release = 30; release >= 14; --release) {
    if (auto compiler = find_program(fmt::format("clang++-{}", release))) return compiler;
  }
  return std::nullopt;
}

Ptx compile_cuda(const CudaSource& source) {
  const std::string code = read_bytes(source.path, source.place, kLargestText);
  const std::string compiler = needed_compiler(source.place);
  const std::string wrapper = wrapper_of(source);
  const std::string folder =
      std::filesystem::absolute(source.place.file.empty() ? source.path : source.place.file)
          .parent_path()
          .string();

  std::vector<std::string> key = compiler_command(compiler, source.flags, false);
  key.insert(key.end(), {folder, wrapper, code});
  const CompileCache cache{compiler, key, ".ptx"};
  if (auto text = cache.find()) return {std::move(*text), cache.path()};

  const BuildFolder build;
  const std::string input = write_into(build, "kernel.cu", wrapper);
  const auto compile = [&](bool old) {
    std::vector<std::string> command = compiler_command(compiler, source.flags, old);
    command.insert(command.end(),
                   {"-MMD", "-MF", build.file("kernel.d"), input, "-o", build.file("kernel.ptx")});
    return run_process(command, folder);
  };
  ProcessResult result = compile(false);
  // nvcc knows sm_89 from release 11.8.
  if (!result.succeeded && result.output.find("'sm_89' is not defined") != std::string::npos)
    result = compile(true);
  check_compiled(result, compiler, source);

  std::string text = read_text(build.file("kernel.ptx"), source.place);
  const bool kept = cache.store(text, inputs_of(build, folder));
  return {std::move(text), kept ? cache.path() : source.path + ".ptx"};
}

void compile_program(const CudaSource& source, int capability, const std::string& executable) {
  const std::string code = read_bytes(source.path, source.place, kLargestText);
  const std::string compiler = find_cuda_compiler().value_or("clang");
  if (is_clang(compiler)) {
    throw InputError{
        {printable(source.path, 200)},
        "compiling a whole CUDA program needs nvcc, which is not on the PATH",
        "build it elsewhere with `nvcc -cudart shared`, and use `sim exec`; or `sim init` "
        "writes a workload for its kernels, which clang can compile"};
  }
  const std::string old_names = read_text(shipped_root() + "/workloads/nvcc/old_names.h");
  const std::string wrapper = wrapper_of(source);
  const std::string folder = std::filesystem::current_path().string();
  std::vector<std::string> command = program_command(compiler, source.flags, capability);
  std::vector<std::string> key = command;
  key.insert(key.end(), {folder, old_names, wrapper, code});
  const CompileCache cache{compiler, key, ".program"};

  // With further files to compile or link, nvcc cannot list what they include.
  std::vector<std::string> others = source.flags;
  std::erase_if(others, [](const std::string& flag) {
    std::error_code ignored;
    return !std::filesystem::is_regular_file(flag, ignored);
  });
  std::optional<std::string> binary = others.empty() ? cache.find() : std::nullopt;
  if (!binary) {
    const BuildFolder build;
    command.insert(command.begin() + 1, write_into(build, "program.cu", wrapper));
    command.insert(command.end(), {"-include", write_into(build, "old_names.h", old_names), "-o",
                                   build.file("program")});
    if (others.empty()) command.insert(command.end(), {"-MMD", "-MF", build.file("kernel.d")});
    check_compiled(run_process(command, folder), compiler, source);
    binary = read_bytes(build.file("program"));
    if (others.empty()) cache.store(*binary, inputs_of(build, folder));
    for (const std::string& other : others) note_used_file(other);
  }
  OutputFile file{executable};
  file.write(*binary);
  file.commit();
  std::filesystem::permissions(executable, std::filesystem::perms::owner_all);
}

}  // namespace warpsim
