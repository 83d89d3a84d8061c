# SHA-1, for the token's HMAC, is one self-contained header of WebSocket++. It is copied to a folder of its own, since
# a cross compiler cannot be given the system's include folder.
find_file(SLOTBENCH_SHA1_HEADER websocketpp/sha1/sha1.hpp HINTS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT SLOTBENCH_SHA1_HEADER)
    message(FATAL_ERROR "websocketpp/sha1/sha1.hpp was not found. Debian has it in libwebsocketpp-dev.")
endif()
configure_file(${SLOTBENCH_SHA1_HEADER} ${PROJECT_BINARY_DIR}/sha1/websocketpp/sha1/sha1.hpp COPYONLY)
target_include_directories(slotbench_net SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/sha1)

# The module's many small files share their heavy headers, so one unit compiles several times faster.
set_target_properties(slotbench_net PROPERTIES UNITY_BUILD ON)

if(WIN32)
    target_link_libraries(slotbench_net PUBLIC ws2_32 mswsock iphlpapi bcrypt)
endif()
