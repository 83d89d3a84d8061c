# The stopping rule sorts after every sample, which unoptimised would take most of a simulated run's time.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/order.cpp PROPERTIES COMPILE_OPTIONS -O2)
