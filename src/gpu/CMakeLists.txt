# volk opens the loader at run time, so the program starts without Vulkan. Debian ships it as source.
add_library(slotbench_volk STATIC ${SLOTBENCH_FOLDER_OF_volk_c}/volk.c)
target_include_directories(slotbench_volk SYSTEM PRIVATE ${SLOTBENCH_FOLDER_OF_vulkan_vulkan_core_h})
target_link_libraries(slotbench_volk PUBLIC ${CMAKE_DL_LIBS})
target_link_libraries(slotbench_core PUBLIC slotbench_volk)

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
    set(whole ${SLOTBENCH_GENERATED}/${name}.glsl.comp)
    file(CONFIGURE OUTPUT ${whole} @ONLY CONTENT [[
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_clock : enable
#include "as_glsl.h"
#include "@name@.comp"
]])
    add_custom_command(OUTPUT ${output} DEPENDS ${whole} ${shader} ${shader_headers} VERBATIM
        COMMAND ${SLOTBENCH_GLSLANG} --quiet --target-env vulkan1.1 -I${PROJECT_SOURCE_DIR}/shaders --vn ${name}_spv
                -o ${output} ${whole})
    list(APPEND compiled_shaders ${output})
    string(APPEND shader_includes "#include <${name}.spv.h>\n")
endforeach()
file(CONFIGURE OUTPUT ${SLOTBENCH_GENERATED}/shaders.spv.h CONTENT "${shader_includes}")

# Clang compiles the same kernels to PTX, which NVIDIA's driver compiles further at run time. generated/kernels.ptx.h
# holds it as a string literal, which is empty in a build without CUDA.
find_program(SLOTBENCH_CLANG clang NO_CMAKE_FIND_ROOT_PATH DOC "Compiles the kernels for CUDA; OFF leaves CUDA out")
set(clang_targets "")
if(SLOTBENCH_CLANG)
    execute_process(COMMAND ${SLOTBENCH_CLANG} --print-targets OUTPUT_VARIABLE clang_targets)
endif()
set(ptx ${SLOTBENCH_GENERATED}/kernels.ptx)
if(clang_targets MATCHES nvptx64)
    # --cuda-path names a folder with no toolkit: one that clang found would raise the PTX version past old drivers'.
    add_custom_command(OUTPUT ${ptx} ${ptx}.h VERBATIM
        DEPENDS ${PROJECT_SOURCE_DIR}/shaders/kernels.cu ${shaders} ${shader_headers}
        COMMAND ${SLOTBENCH_CLANG} -x cuda -std=c++17 -O2 -S --cuda-device-only --cuda-gpu-arch=sm_50 -nostdinc
                -nocudainc -nocudalib --cuda-path=${PROJECT_SOURCE_DIR}/shaders -o ${ptx}
                ${PROJECT_SOURCE_DIR}/shaders/kernels.cu
        COMMAND ${CMAKE_COMMAND} -DFILE=${ptx} -P ${PROJECT_SOURCE_DIR}/scripts/cmake/QuoteFile.cmake)
    list(APPEND compiled_shaders ${ptx}.h)
else()
    message(WARNING "There is no clang that can compile for NVIDIA's GPUs, so this build leaves out --api cuda.")
    file(REMOVE ${ptx})
    file(CONFIGURE OUTPUT ${ptx}.h CONTENT "\"\"")
endif()

add_custom_target(slotbench_shaders DEPENDS ${compiled_shaders})
add_dependencies(slotbench_core slotbench_shaders)
target_include_directories(slotbench_core PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
target_include_directories(slotbench_core SYSTEM PRIVATE ${SLOTBENCH_GENERATED})

# Alone in its object file, so that a program can link its own in its place.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/gpu/open_driver.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
