# Builds for any Linux with glibc 2.28 or later. SLOTBENCH_PROCESSOR is x86_64 or aarch64, and
# scripts/lib/portable.sh fetches the toolchain.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SLOTBENCH_PROCESSOR)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${SLOTBENCH_PROCESSOR})

cmake_path(SET toolchain NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build-tools/${SLOTBENCH_PROCESSOR})
set(triple ${SLOTBENCH_PROCESSOR}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${toolchain}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${toolchain}/bin/${triple}-g++)
set(SLOTBENCH_TOOLCHAIN_HEADERS ${toolchain}/include)
set(CMAKE_LIBRARY_PATH ${toolchain}-mbedtls/usr/lib/${SLOTBENCH_PROCESSOR}-linux-gnu)

# The build runs the program once, to write its man page.
if(NOT SLOTBENCH_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${SLOTBENCH_PROCESSOR} -L ${toolchain}/${triple}/sysroot)
else()
    set(CMAKE_CROSSCOMPILING_EMULATOR env)
endif()
