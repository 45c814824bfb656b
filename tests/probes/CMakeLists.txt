# The readers are written apart from the workbench's, so that one mistake cannot pass in both.
taktlab_library(takt_probe_support
    support/frame.cpp support/lan.cpp support/network.cpp support/probe.cpp support/recording.cpp
    support/round_trip.cpp)
target_link_libraries(takt_probe_support PUBLIC takt_wire takt_test_support)

taktlab_tests(probe_tests LABEL probe
    SOURCES
        support/guard.cpp
        binary_test.cpp ethernet_test.cpp guard_ending_test.cpp guard_request_test.cpp
        interruption_test.cpp receive_test.cpp recording_test.cpp settings_test.cpp
        echo_test.cpp round_trip_fault_test.cpp round_trip_group_test.cpp round_trip_test.cpp
        counters_test.cpp memory_test.cpp timing_test.cpp udp_test.cpp usage_test.cpp
    LINK takt_probe_support)
target_compile_definitions(probe_tests PRIVATE TAKTLAB_VERSION="${TAKTLAB_VERSION}")
add_dependencies(probe_tests takt-probe watched-probe)

add_executable(watched-probe support/memory_watcher.c)
target_compile_definitions(watched-probe PRIVATE _GNU_SOURCE)
target_link_libraries(watched-probe PRIVATE takt_probe_objects)
target_link_options(watched-probe PRIVATE -static
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=nanos_now,--wrap=recvmsg)
set_target_properties(watched-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
taktlab_warnings(watched-probe)
