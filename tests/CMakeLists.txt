if(CMAKE_CROSSCOMPILING)
    set(INSTALL_GTEST OFF CACHE BOOL "")
    add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)  # from Debian's googletest package
else()
    find_package(GTest REQUIRED)
    find_library(SLOTBENCH_RAPIDCHECK rapidcheck REQUIRED)
endif()

# One test program for each folder that mirrors a module.
foreach(module IN LISTS SLOTBENCH_MODULES)
    string(REPLACE "slotbench_" "" name ${module})
    slotbench_sources(sources tests/${name})
    if(sources)
        add_executable(${name}_tests ${sources})
        target_link_libraries(${name}_tests PRIVATE ${module} GTest::gmock GTest::gtest_main ${SLOTBENCH_RAPIDCHECK})
        target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
        target_compile_definitions(${name}_tests PRIVATE SLOTBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
        target_compile_options(${name}_tests PRIVATE -O0)  # they compile for far longer than they run
        add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
    endif()
endforeach()

# Folders with programs of their own: tools that the tests of the commands need.
file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(test_list IN LISTS test_lists)
    cmake_path(GET test_list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

# tests/cli drives the real binary. Debian's own Python is the one that sees Debian's pytest and jsonschema.
if(NOT CMAKE_CROSSCOMPILING)
    find_program(SLOTBENCH_PYTHON python3 HINTS /usr/bin REQUIRED)
    file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
    foreach(file IN LISTS command_tests)
        cmake_path(GET file STEM name)
        string(REPLACE "test_" "cli_" name ${name})
        add_test(NAME ${name} COMMAND ${SLOTBENCH_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT SLOTBENCH_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 1800)
    endforeach()
endif()
