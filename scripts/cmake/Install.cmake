# What `cmake --install` and the packages hold.
if(WIN32)
    # The zip has the program at its top, to be double-clicked.
    set(CMAKE_INSTALL_BINDIR .)
    set(CMAKE_INSTALL_DOCDIR .)
    set(schema_folder .)
else()
    include(GNUInstallDirs)
    set(schema_folder ${CMAKE_INSTALL_DATADIR}/slotbench)
endif()

install(TARGETS slotbench RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES results/schema.json results/machine-schema.json DESTINATION ${schema_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT WIN32)
    install(PROGRAMS scripts/slurm/node-check scripts/slurm/survey.sbatch DESTINATION ${schema_folder}/slurm)
endif()

# The program writes these from its own options, so they cannot drift from --help.
if(NOT WIN32)
    add_custom_command(TARGET slotbench POST_BUILD
        COMMAND slotbench manual man > ${SLOTBENCH_GENERATED}/slotbench.1
        COMMAND slotbench manual bash > ${SLOTBENCH_GENERATED}/slotbench.bash
        BYPRODUCTS ${SLOTBENCH_GENERATED}/slotbench.1 ${SLOTBENCH_GENERATED}/slotbench.bash VERBATIM)
    install(FILES ${SLOTBENCH_GENERATED}/slotbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${SLOTBENCH_GENERATED}/slotbench.bash RENAME slotbench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

# slotbench_notice(NAME FILE) installs the licence notice of something that is linked in, as the system's package has
# it. Where one is missing the build still works, but scripts/package refuses it.
set(SLOTBENCH_MISSING_NOTICES "" CACHE INTERNAL "")
function(slotbench_notice name file)
    if(EXISTS ${file})
        file(REAL_PATH ${file} file)
        install(FILES ${file} RENAME ${name}.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses)
    else()
        set(SLOTBENCH_MISSING_NOTICES "${SLOTBENCH_MISSING_NOTICES} ${file}" CACHE INTERNAL "")
    endif()
endfunction()

slotbench_notice(asio /usr/share/doc/libasio-dev/copyright)
slotbench_notice(boost /usr/share/doc/libboost-dev/copyright)
slotbench_notice(cli11 /usr/share/doc/libcli11-dev/copyright)
slotbench_notice(fmt /usr/share/doc/libfmt-dev/copyright)
slotbench_notice(nlohmann-json /usr/share/doc/nlohmann-json3-dev/copyright)
slotbench_notice(rapidjson /usr/share/doc/rapidjson-dev/copyright)
slotbench_notice(utfcpp /usr/share/doc/libutfcpp-dev/copyright)
slotbench_notice(volk /usr/share/doc/libvulkan-volk-dev/copyright)
slotbench_notice(vulkan-headers /usr/share/doc/libvulkan-dev/copyright)
slotbench_notice(gcc-runtime /usr/share/doc/libstdc++6/copyright)
if(WIN32)
    slotbench_notice(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
else()
    slotbench_notice(mbedtls /usr/share/doc/libmbedtls-dev/copyright)
endif()
# The notices refer to these.
slotbench_notice(Apache-2.0 /usr/share/common-licenses/Apache-2.0)
slotbench_notice(GPL-3 /usr/share/common-licenses/GPL-3)

string(TOLOWER ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The slotbench project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION "slotbench measures latency and bandwidth between a CPU and a GPU,
checks every GPU's PCIe link for faults, and compares one slot with another.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, pci.ids")
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
