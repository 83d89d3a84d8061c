# The sources of a folder, with those of its linux/ or windows/ subfolder.
function(slotbench_sources result folder)
    string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
    file(GLOB sources CONFIGURE_DEPENDS
        ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/${system}/*.cpp)
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# slotbench_module(NAME [USED...]) makes the library slotbench_NAME from src/NAME.
function(slotbench_module name)
    slotbench_sources(sources src/${name})
    list(TRANSFORM ARGN PREPEND slotbench_ OUTPUT_VARIABLE used)
    if(sources)
        add_library(slotbench_${name} STATIC ${sources})
        target_link_libraries(slotbench_${name} PUBLIC slotbench_settings ${used})
    else()
        add_library(slotbench_${name} INTERFACE)
        target_link_libraries(slotbench_${name} INTERFACE slotbench_settings ${used})
    endif()
    set(SLOTBENCH_MODULES ${SLOTBENCH_MODULES} slotbench_${name} PARENT_SCOPE)
endfunction()
