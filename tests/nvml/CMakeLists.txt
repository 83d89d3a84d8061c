# A stand-in for NVIDIA's management library. A test program that links it gets it when it opens the real one's name.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_library(stand_in_nvml SHARED stand_in_nvml.c)
    set_target_properties(stand_in_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)
    target_link_libraries(unit_tests PRIVATE stand_in_nvml)
endif()
