# What each operating system's build needs, so that the program runs on a machine that has nothing installed.
if(WIN32)
    target_compile_definitions(slotbench_settings INTERFACE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
    # GCC does not align the Windows stack for AVX (GCC bug 54412), so the assembler makes those moves unaligned.
    target_compile_options(slotbench_settings INTERFACE -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
    target_link_options(slotbench_settings INTERFACE -static)
elseif(SLOTBENCH_STATIC_RUNTIME AND NOT SLOTBENCH_SANITIZE)
    include(CheckLinkerFlag)
    check_linker_flag(CXX "-static-libstdc++;-static-libgcc" SLOTBENCH_HAS_STATIC_RUNTIME)
    if(SLOTBENCH_HAS_STATIC_RUNTIME)
        # GCC 16 links C programs with this, so CMake would add it for volk, and bring the shared libgcc back.
        list(REMOVE_ITEM CMAKE_C_IMPLICIT_LINK_LIBRARIES gcc_s_asneeded)
        target_link_options(slotbench_settings INTERFACE
            "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-static-libstdc++;-static-libgcc>")
    else()
        message(WARNING "There is no static libstdc++, so slotbench will need the shared one wherever it runs.")
    endif()
endif()
