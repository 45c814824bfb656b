# Not a ctest test: a time proves nothing on a shared machine, so it is only reported.
taktlab_program(analyze_bench analyze_bench.cpp)
target_link_libraries(analyze_bench PRIVATE takt_test_support)
set_target_properties(analyze_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(analyze_bench takt)

taktlab_program(round_trip_bench round_trip_bench.cpp)
target_link_libraries(round_trip_bench PRIVATE takt_probe_support)
set_target_properties(round_trip_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(round_trip_bench takt-probe)
