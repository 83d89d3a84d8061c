cmake_minimum_required(VERSION 3.22)
project(slotbench VERSION 0.1.0 DESCRIPTION "Measures what a PCIe slot costs" LANGUAGES C CXX)

option(SLOTBENCH_TESTS "Build the tests" ON)
option(SLOTBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(SLOTBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SLOTBENCH_STATIC_RUNTIME "Link libstdc++ and libgcc into release builds, which then need only glibc" ON)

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

# Each folder of src is a library, and may use only those named beside it.
slotbench_module(base)
slotbench_module(stats)
slotbench_module(results base stats)
slotbench_module(host results)
slotbench_module(topology results)
slotbench_module(analysis results stats)
slotbench_module(report analysis results)
slotbench_module(gpu host)
slotbench_module(benchmarks gpu host stats)
slotbench_module(suite benchmarks gpu host topology analysis)
slotbench_module(net host topology stats results)

slotbench_sources(cli_sources src/cli)
add_executable(slotbench ${cli_sources})
target_link_libraries(slotbench PRIVATE ${SLOTBENCH_MODULES})

slotbench_stamp_version(slotbench_base)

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
