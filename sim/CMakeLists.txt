find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(lzma REQUIRED IMPORTED_TARGET GLOBAL liblzma)
if(NOT TARGET yaml-cpp)  # its name before 0.8
  add_library(yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp INTERFACE yaml-cpp::yaml-cpp)
endif()

# Debian's SystemC has a pkg-config file; one built with CMake has a package instead.
add_library(warpsim_systemc INTERFACE)
pkg_check_modules(systemc QUIET IMPORTED_TARGET GLOBAL systemc)
if(systemc_FOUND)
  target_link_libraries(warpsim_systemc INTERFACE PkgConfig::systemc)
else()
  find_package(SystemCLanguage REQUIRED)
  target_link_libraries(warpsim_systemc INTERFACE SystemC::systemc)
endif()
# The packaged library is built as C++17, and checks that at link time.
target_compile_definitions(warpsim_systemc INTERFACE SC_CPLUSPLUS=201703L)

set(empty ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)  # CMake wants a source in every library
file(CONFIGURE OUTPUT ${empty} CONTENT "")

# Makes a target of every .cpp file under a folder, so a new policy needs no edit here. They are
# object libraries because a linker drops unreferenced registrations from a static one.
function(warpsim_folder name)
  cmake_parse_arguments(ARG "" "OPTIMISE" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)  # a folder of headers alone
    set(sources ${empty})
  endif()
  add_library(warpsim_${name} OBJECT ${sources})
  target_include_directories(warpsim_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM ARG_USES PREPEND warpsim_)
  target_link_libraries(warpsim_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LIBRARIES})
  # A program links warpsim_<name>_all, to get this folder's objects and those it uses, once each.
  target_link_libraries(warpsim_${name} INTERFACE $<TARGET_OBJECTS:warpsim_${name}>)
  add_library(warpsim_${name}_all INTERFACE)
  target_link_libraries(warpsim_${name}_all INTERFACE warpsim_${name})
  if(DEFINED ARG_OPTIMISE)  # less than -O3, where a run spends little time and the compiler much
    target_compile_options(warpsim_${name} PRIVATE $<$<CONFIG:Release>:-O${ARG_OPTIMISE}>)
  endif()
  include(${name}/folder.cmake OPTIONAL)  # what only this folder needs
  warpsim_for_editing(${name} warpsim_${name})
endfunction()

warpsim_folder(base OPTIMISE 2
               LIBRARIES yaml-cpp spdlog::spdlog Iconv::Iconv Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(warpsim_base PUBLIC fmt::fmt warpsim_systemc)
set_property(SOURCE base/shipped.cpp PROPERTY COMPILE_DEFINITIONS
             WARPSIM_VERSION="${PROJECT_VERSION}" WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

warpsim_folder(numerics USES base)
warpsim_folder(isa USES numerics)
warpsim_folder(ptx OPTIMISE 1 USES isa)
warpsim_folder(exec USES ptx)
warpsim_folder(trace OPTIMISE 2 USES ptx LIBRARIES PkgConfig::zstd PkgConfig::lzma)
warpsim_folder(observe USES isa)
warpsim_folder(memory USES observe)
warpsim_folder(sm USES memory)
warpsim_folder(gpu OPTIMISE 2 USES sm)
warpsim_folder(workload OPTIMISE 2 USES exec)
warpsim_folder(plugin OPTIMISE 1 USES gpu workload LIBRARIES ${CMAKE_DL_LIBS})
warpsim_folder(report OPTIMISE 1 USES observe LIBRARIES nlohmann_json::nlohmann_json)
warpsim_folder(simulator OPTIMISE 2 USES exec trace plugin report)
warpsim_folder(driver OPTIMISE 1 USES simulator)
warpsim_folder(sweep OPTIMISE 1 USES driver LIBRARIES nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
warpsim_folder(api OPTIMISE 0 USES simulator LIBRARIES nlohmann_json::nlohmann_json)

add_library(warpsim SHARED ${empty})
target_link_libraries(warpsim PRIVATE warpsim_sweep_all warpsim_api_all)
target_link_libraries(warpsim PUBLIC fmt::fmt)
target_include_directories(warpsim PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)  # calls within it are direct, and need no lookup at the start
  target_link_options(warpsim PRIVATE -Wl,-Bsymbolic-functions)
endif()
include(cli/folder.cmake)
warpsim_for_editing(cli sim)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(cudart/folder.cmake)
endif()
