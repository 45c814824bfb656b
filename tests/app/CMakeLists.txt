taktlab_tests(cli_tests LABEL cli SOURCES cli_test.cpp samples_test.cpp)
add_dependencies(cli_tests takt takt-probe)

taktlab_tests(gui_tests LABEL gui SOURCES window.cpp window_test.cpp LINK takt_gui Qt6::Test)
