if(WIN32)
    add_executable(double_click double_click.cpp)
    target_link_libraries(double_click PRIVATE slotbench_host)

    # What scripts/test-windows runs. The other test programs have no code that depends on the system.
    add_custom_target(windows_checks DEPENDS slotbench host_tests double_click)
endif()
