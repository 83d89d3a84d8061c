# A stand-in for libcuda.so.1 that runs the kernels on the CPU, and the tests of the CUDA back end that use it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_library(stand_in_cuda SHARED stand_in_driver.cpp stand_in_kernels.cpp stand_in_faults.cpp)
    target_link_libraries(stand_in_cuda PRIVATE slotbench_settings)
    target_include_directories(stand_in_cuda PRIVATE ${PROJECT_SOURCE_DIR}/shaders ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(stand_in_cuda PRIVATE -O2)
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: cu[A-Z]*; local: *; };")
    target_link_options(stand_in_cuda PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

    add_executable(cuda_tests back_end_test.cpp)
    target_link_libraries(cuda_tests PRIVATE slotbench_core GTest::gmock GTest::gtest_main)
    target_include_directories(cuda_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
    add_dependencies(cuda_tests stand_in_cuda)
    # An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, and also holds when a sanitizer opens the library.
    target_link_options(cuda_tests PRIVATE LINKER:--disable-new-dtags LINKER:-rpath,${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME cuda COMMAND cuda_tests --gtest_brief=1)
endif()
