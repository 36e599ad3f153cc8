# The fuzz targets: in a test that runs them over some of their seeds, and in libFuzzer's program.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)  # as for fat binaries
  return()
endif()
option(WARPSIM_FUZZ "Build the fuzzer, as tools/fuzz does" OFF)
set(here ${CMAKE_CURRENT_LIST_DIR})

# All that the targets need of two large folders.
set(parsers driver/fat_binary.cpp sweep/condition.cpp sweep/values.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/sim/)
add_library(fuzzed_parsers OBJECT ${parsers})
target_link_libraries(fuzzed_parsers PUBLIC warpsim_base PkgConfig::zstd PkgConfig::lz4
                                            PkgConfig::lzma)

file(GLOB fuzz_sources CONFIGURE_DEPENDS ${here}/targets/*.cpp)
add_library(fuzz_targets OBJECT ${here}/target.cpp ${fuzz_sources})
target_link_libraries(fuzz_targets PUBLIC fuzzed_parsers)
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(fuzz_targets PRIVATE WARPSIM_TEST_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB fuzz_tests CONFIGURE_DEPENDS ${here}/*_test.cpp)
add_executable(test_fuzz ${fuzz_tests})
target_link_libraries(test_fuzz PRIVATE test_main fuzz_targets fuzzed_parsers warpsim_simulator_all)
add_test(NAME fuzz COMMAND test_fuzz)

add_library(fuzz_entry OBJECT ${here}/fuzzer.cpp)  # in every build, so that it keeps compiling
target_link_libraries(fuzz_entry PRIVATE fuzz_targets)

if(WARPSIM_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets fuzzed_parsers warpsim_simulator_all)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  target_compile_options(fuzzed_parsers PRIVATE -O1 -fsanitize=undefined)
  foreach(target fuzz_entry fuzz_targets warpsim_plugin warpsim_report)  # which are not under test
    target_compile_options(${target} PRIVATE -O0 -fno-sanitize=all)
  endforeach()
  target_compile_options(fuzz_entry PRIVATE -O1)
endif()
