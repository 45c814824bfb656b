# Not a ctest test: a time proves nothing on a shared machine, so it is only reported.
taktlab_program(benchmarks
    ../app/window.cpp analyze_bench.cpp inputs.cpp live_bench.cpp long_run_bench.cpp
    round_trip_bench.cpp wakeup_bench.cpp window_bench.cpp)
target_link_libraries(benchmarks PRIVATE takt_gui takt_probe_support Qt6::Test)
taktlab_optimise_less(benchmarks -O1)
set_target_properties(benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(benchmarks takt takt-probe)
