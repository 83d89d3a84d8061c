# slotbench's own objects, with a simulated driver in place of the real ones. scripts/simulate runs it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    slotbench_sources(simulator_sources tests/simulator)
    add_executable(simulated_slotbench ${simulator_sources} $<TARGET_OBJECTS:slotbench>)
    target_link_libraries(simulated_slotbench PRIVATE slotbench_core)
    target_link_options(simulated_slotbench PRIVATE LINKER:--wrap=main)
    set_target_properties(simulated_slotbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
