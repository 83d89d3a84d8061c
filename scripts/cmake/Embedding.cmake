# Generated sources: the version, and files that travel inside the binary.
set(SLOTBENCH_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${SLOTBENCH_GENERATED})

# The commit is looked up on every build, so that --version is never stale.
function(slotbench_stamp_version target)
    set(output ${SLOTBENCH_GENERATED}/version.cpp)
    add_custom_target(slotbench_version
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${output}
                -P ${PROJECT_SOURCE_DIR}/scripts/cmake/WriteVersion.cmake
        BYPRODUCTS ${output} VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    add_dependencies(${target} slotbench_version)
endfunction()

# slotbench_embed_text(TARGET HEADER FILE...) writes generated/HEADER: the files as string literals, each followed by
# a comma, to be included inside an array's braces.
function(slotbench_embed_text target header)
    set(literals "")
    foreach(file IN LISTS ARGN)
        file(READ ${file} text)
        string(APPEND literals "R\"embedded(${text})embedded\",\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    file(WRITE ${SLOTBENCH_GENERATED}/${header}.new "${literals}")
    file(COPY_FILE ${SLOTBENCH_GENERATED}/${header}.new ${SLOTBENCH_GENERATED}/${header} ONLY_IF_DIFFERENT)
    target_include_directories(${target} SYSTEM PRIVATE ${SLOTBENCH_GENERATED})
endfunction()
