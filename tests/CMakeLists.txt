if(CMAKE_CROSSCOMPILING)
    set(INSTALL_GTEST OFF CACHE BOOL "")
    add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)  # from Debian's googletest package
else()
    find_package(GTest REQUIRED)
    find_library(SLOTBENCH_RAPIDCHECK rapidcheck REQUIRED)
endif()

# The folders that mirror a module make one program. Only host's depend on the system, so Windows gets no others.
if(WIN32)
    set(SLOTBENCH_MODULES host)
endif()
add_executable(unit_tests)
foreach(module IN LISTS SLOTBENCH_MODULES)
    slotbench_add_folder(unit_tests tests/${module} all)
endforeach()
target_link_libraries(unit_tests PRIVATE slotbench_core GTest::gmock GTest::gtest_main ${SLOTBENCH_RAPIDCHECK})
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(unit_tests PRIVATE SLOTBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(unit_tests PRIVATE -O0)  # they compile for far longer than they run
add_test(NAME units COMMAND unit_tests --gtest_brief=1)
set_tests_properties(units PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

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
