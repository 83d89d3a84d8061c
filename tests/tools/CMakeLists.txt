add_executable(print_schema print_schema.cpp)
target_link_libraries(print_schema PRIVATE slotbench_core)
target_compile_options(print_schema PRIVATE -O0)

add_custom_target(schema
    COMMAND print_schema > ${PROJECT_SOURCE_DIR}/results/schema.json
    COMMAND print_schema machine > ${PROJECT_SOURCE_DIR}/results/machine-schema.json)

add_executable(print_warnings_page print_warnings_page.cpp)
target_link_libraries(print_warnings_page PRIVATE slotbench_settings)
add_custom_target(warnings_page COMMAND print_warnings_page > ${PROJECT_SOURCE_DIR}/docs/warnings.md)

if(NOT CMAKE_CROSSCOMPILING)
    add_executable(compile_chase compile_chase.cpp)
    target_link_libraries(compile_chase PRIVATE slotbench_core)
    target_compile_options(compile_chase PRIVATE -O0)
endif()
