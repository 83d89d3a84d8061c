if(WIN32)
    add_executable(double_click double_click.cpp)
    target_link_libraries(double_click PRIVATE slotbench_core)

    # What scripts/test-windows runs.
    add_custom_target(windows_checks DEPENDS slotbench unit_tests double_click)
endif()
