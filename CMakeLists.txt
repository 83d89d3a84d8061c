cmake_minimum_required(VERSION 3.22)
project(slotbench VERSION 0.1.0 DESCRIPTION "Measures what a PCIe slot costs" LANGUAGES C CXX)

option(SLOTBENCH_TESTS "Build the tests" ON)
option(SLOTBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(SLOTBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SLOTBENCH_STATIC_RUNTIME "Build fmt, libstdc++ and libgcc into the program, which then needs only glibc" ON)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, which is several times faster from scratch" ON)
option(SLOTBENCH_FEW_UNITS "Join the folders' units, which is faster still on few cores, but takes more memory" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)

include(Dependencies)
include(Platforms)
include(Modules)
include(Embedding)

# Each folder of src is a module, and may use only those named beside it, and what they use.
add_library(slotbench_core STATIC)
target_link_libraries(slotbench_core PUBLIC slotbench_settings)
slotbench_module(base UNIT pure)
slotbench_module(stats UNIT pure)
slotbench_module(results UNIT pure USES base stats)
slotbench_module(topology UNIT pure USES results)
slotbench_module(analysis UNIT pure USES results)
slotbench_module(report UNIT pure USES analysis)
slotbench_module(host UNIT measuring USES results)
slotbench_module(gpu UNIT measuring USES host)
slotbench_module(benchmarks UNIT measuring USES gpu)
slotbench_module(suite UNIT measuring USES benchmarks topology analysis)
slotbench_module(net UNIT measuring USES host topology)

slotbench_sources(cli_sources src/cli)
add_executable(slotbench ${cli_sources})
target_link_libraries(slotbench PRIVATE slotbench_core)

# File by file, most of the time would go on reading the same headers again.
if(NOT CMAKE_UNITY_BUILD)
    set(common_headers <algorithm> <chrono> <functional> <map> <memory> <optional> <set> <span> <string> <vector>
        <fmt/format.h> <fmt/ranges.h> include/slotbench/results/machine_check.hpp)
    target_precompile_headers(slotbench_core PRIVATE ${common_headers})
    target_precompile_headers(slotbench PRIVATE ${common_headers} <CLI/CLI.hpp>)
endif()

slotbench_stamp_version(slotbench_core)

# A folder's own CMakeLists.txt adds what is particular to it: embedded files, system libraries.
file(GLOB module_lists CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(module_list IN LISTS module_lists)
    include(${module_list})
endforeach()

include(Install)

if(SLOTBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
else()
    add_subdirectory(tests/simulator EXCLUDE_FROM_ALL)  # for scripts/simulate
endif()
