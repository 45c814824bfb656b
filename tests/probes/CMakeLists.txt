# The readers are written apart from the workbench's, so that one mistake cannot pass in both.
taktlab_library(takt_probe_readers support/frame.cpp support/recording.cpp)
target_link_libraries(takt_probe_readers PUBLIC takt_wire takt_test_support)

taktlab_tests(probe_tests LABEL probe
    SOURCES
        support/guard.cpp support/network.cpp support/probe.cpp
        binary_test.cpp ethernet_test.cpp guard_ending_test.cpp guard_request_test.cpp
        interruption_test.cpp receive_test.cpp recording_test.cpp settings_test.cpp
        timing_test.cpp udp_test.cpp usage_test.cpp
    LINK takt_probe_readers)
target_compile_definitions(probe_tests PRIVATE TAKTLAB_VERSION="${TAKTLAB_VERSION}")
add_dependencies(probe_tests takt-probe)
