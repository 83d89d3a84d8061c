# A Vulkan layer, for tests only, that makes lavapipe pose as other GPUs and misbehave. tests/cli/posing.py drives it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    slotbench_sources(layer_sources tests/layer)
    add_library(posing_layer MODULE ${layer_sources})
    target_link_libraries(posing_layer PRIVATE slotbench_settings)
    target_include_directories(posing_layer PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
    target_include_directories(posing_layer SYSTEM PRIVATE ${SLOTBENCH_GENERATED})
    add_dependencies(posing_layer slotbench_shaders)
    target_compile_definitions(posing_layer PRIVATE VK_NO_PROTOTYPES)
    target_compile_options(posing_layer PRIVATE -O0)
    target_link_options(posing_layer PRIVATE -Wl,-z,nodelete)  # its counts last as long as the process
    set_target_properties(posing_layer PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
    configure_file(posing_layer.json posing_layer.json COPYONLY)

    add_library(keep_loaded MODULE keep_loaded.c)
endif()
