taktlab_tests(capture_tests LABEL capture SOURCES read_capture_test.cpp LINK takt_capture)
