# The libraries that every module may include. They are used header-only, so the program needs none of them to run.
add_library(slotbench_settings INTERFACE)

# A cross compiler must not see the system's own C library, so it gets a folder of links to these headers alone.
# Those that its toolchain brings are left out, or the order of the folders would decide which version is used.
if(CMAKE_CROSSCOMPILING)
    set(linked_headers ${PROJECT_BINARY_DIR}/linked-headers)
    file(MAKE_DIRECTORY ${linked_headers})
    foreach(entry IN ITEMS boost fmt nlohmann rapidjson utf8cpp CLI asio asio.hpp mbedtls vulkan vk_video
            volk.h volk.c)
        if(NOT EXISTS ${SLOTBENCH_TOOLCHAIN_HEADERS}/${entry})
            file(CREATE_LINK /usr/include/${entry} ${linked_headers}/${entry} SYMBOLIC)
        endif()
    endforeach()
    list(APPEND CMAKE_INCLUDE_PATH ${SLOTBENCH_TOOLCHAIN_HEADERS} ${linked_headers})
endif()

foreach(header IN ITEMS fmt/format.h nlohmann/json.hpp rapidjson/encodedstream.h utf8cpp/utf8.h CLI/CLI.hpp asio.hpp
        boost/math/distributions/students_t.hpp vulkan/vulkan_core.h volk.h volk.c)
    string(MAKE_C_IDENTIFIER "SLOTBENCH_FOLDER_OF_${header}" folder)
    find_path(${folder} ${header})
    if(NOT ${folder})
        message(FATAL_ERROR "${header} was not found. scripts/run installs or lists the packages that are needed.")
    endif()
    target_include_directories(slotbench_settings SYSTEM INTERFACE ${${folder}})
endforeach()

find_package(Threads REQUIRED)
target_link_libraries(slotbench_settings INTERFACE Threads::Threads)
target_include_directories(slotbench_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(slotbench_settings INTERFACE ASIO_STANDALONE)

# Compiling fmt into a unit takes seconds, so a build that need not stand alone links the library.
if(SLOTBENCH_STATIC_RUNTIME AND NOT SLOTBENCH_SANITIZE)
    target_compile_definitions(slotbench_settings INTERFACE FMT_HEADER_ONLY)
else()
    find_package(fmt REQUIRED)
    target_link_libraries(slotbench_settings INTERFACE fmt::fmt)
endif()

# Designated initializers leave members at their defaults on purpose.
target_compile_options(slotbench_settings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${SLOTBENCH_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 sees overlaps in std::string's operator+ that are not there (GCC bug 105329).
    target_compile_options(slotbench_settings INTERFACE -Wno-restrict)
    # It would spend a tenth of its time collecting garbage, to save memory that a unit needs anyway.
    target_compile_options(slotbench_settings INTERFACE --param=ggc-min-heapsize=1000000)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(SLOTBENCH_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(slotbench_settings INTERFACE ${sanitizers})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        # CUDA's C functions are declared here with types of our own, which the check of function pointers refuses.
        target_compile_options(slotbench_settings INTERFACE -fno-sanitize=function
            -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/support/sanitizer_ignorelist.txt)
    endif()
    target_compile_definitions(slotbench_settings INTERFACE _GLIBCXX_ASSERTIONS)
    target_link_options(slotbench_settings INTERFACE ${sanitizers})
endif()
