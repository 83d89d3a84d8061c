# The module's many small files share their heavy headers, so one unit compiles several times faster.
set_target_properties(slotbench_net PROPERTIES UNITY_BUILD ON)

if(WIN32)
    target_link_libraries(slotbench_net PUBLIC ws2_32 mswsock iphlpapi bcrypt)
else()
    # For the token's HMAC. The static library is preferred, so that the program needs nothing installed.
    find_path(SLOTBENCH_MBEDTLS_HEADERS mbedtls/md.h REQUIRED)
    find_library(SLOTBENCH_MBEDCRYPTO NAMES libmbedcrypto.a mbedcrypto REQUIRED)
    target_include_directories(slotbench_net SYSTEM PRIVATE ${SLOTBENCH_MBEDTLS_HEADERS})
    target_link_libraries(slotbench_net PUBLIC ${SLOTBENCH_MBEDCRYPTO})
endif()
