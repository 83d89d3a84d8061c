if(WIN32)
    target_link_libraries(slotbench_core PUBLIC ws2_32 mswsock iphlpapi bcrypt)
else()
    # For the token's HMAC. The static library is preferred, so that the program needs nothing installed.
    find_path(SLOTBENCH_MBEDTLS_HEADERS mbedtls/md.h REQUIRED)
    find_library(SLOTBENCH_MBEDCRYPTO NAMES libmbedcrypto.a mbedcrypto REQUIRED)
    target_include_directories(slotbench_core SYSTEM PRIVATE ${SLOTBENCH_MBEDTLS_HEADERS})
    target_link_libraries(slotbench_core PUBLIC ${SLOTBENCH_MBEDCRYPTO})
endif()
