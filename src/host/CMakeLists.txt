if(WIN32)
    target_link_libraries(slotbench_core PUBLIC cfgmgr32 setupapi powrprof winmm)
    enable_language(RC)
    target_sources(slotbench PRIVATE ${CMAKE_CURRENT_LIST_DIR}/windows/slotbench.rc)
else()
    target_link_libraries(slotbench_core PUBLIC ${CMAKE_DL_LIBS})
    # See linux/older_glibc.cpp.
    target_link_options(slotbench PRIVATE LINKER:--wrap=arc4random LINKER:--undefined=__wrap_arc4random)
endif()
