taktlab_tests(tsn_tests LABEL cli
    SOURCES
        daemon_logs_test.cpp gates_test.cpp protocol_terms_test.cpp ptp_link.cpp ptp_test.cpp
        schedule_test.cpp
    LINK takt_capture_support takt_workbench)
add_dependencies(tsn_tests takt)
