# volk opens the loader at run time, so the program starts without Vulkan. Debian ships it as source.
add_library(slotbench_volk STATIC ${SLOTBENCH_FOLDER_OF_volk_c}/volk.c)
target_include_directories(slotbench_volk SYSTEM PRIVATE ${SLOTBENCH_FOLDER_OF_vulkan_vulkan_core_h})
target_link_libraries(slotbench_volk PUBLIC ${CMAKE_DL_LIBS})
target_link_libraries(slotbench_gpu PUBLIC slotbench_volk)

# Each shaders/NAME.comp becomes generated/NAME.spv.h, which holds the array NAME_spv.
# generated/shaders.spv.h includes them all.
find_program(SLOTBENCH_GLSLANG NAMES glslangValidator glslang REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.comp)
file(GLOB shader_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.h)
set(compiled_shaders "")
set(shader_includes "")
foreach(shader IN LISTS shaders)
    cmake_path(GET shader STEM name)
    set(output ${SLOTBENCH_GENERATED}/${name}.spv.h)
    add_custom_command(OUTPUT ${output} DEPENDS ${shader} ${shader_headers} VERBATIM
        COMMAND ${SLOTBENCH_GLSLANG} --quiet --target-env vulkan1.1 --vn ${name}_spv -o ${output} ${shader})
    list(APPEND compiled_shaders ${output})
    string(APPEND shader_includes "#include <${name}.spv.h>\n")
endforeach()
file(CONFIGURE OUTPUT ${SLOTBENCH_GENERATED}/shaders.spv.h CONTENT "${shader_includes}")
add_custom_target(slotbench_shaders DEPENDS ${compiled_shaders})
add_dependencies(slotbench_gpu slotbench_shaders)
target_include_directories(slotbench_gpu PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
target_include_directories(slotbench_gpu SYSTEM PRIVATE ${SLOTBENCH_GENERATED})

# Alone in its object file, so that a program can link its own in its place.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/gpu/open_driver.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
