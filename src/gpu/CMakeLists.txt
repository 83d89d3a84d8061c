# volk opens the loader at run time, so the program starts without Vulkan. Debian ships it as source.
add_library(slotbench_volk STATIC ${SLOTBENCH_FOLDER_OF_volk_c}/volk.c)
target_include_directories(slotbench_volk SYSTEM PRIVATE ${SLOTBENCH_FOLDER_OF_vulkan_vulkan_core_h})
target_link_libraries(slotbench_volk PUBLIC ${CMAKE_DL_LIBS})
target_link_libraries(slotbench_gpu PUBLIC slotbench_volk)
