taktlab_tests(cli_tests LABEL cli 
    SOURCES capacity_test.cpp check_test.cpp cli_test.cpp files_test.cpp publish_test.cpp samples_test.cpp
    LINK Qt6::Core ZLIB::ZLIB)
add_dependencies(cli_tests takt takt-probe)

taktlab_tests(gui_tests LABEL gui
    SOURCES
        window.cpp figure_test.cpp lab_page_test.cpp plan_edit_test.cpp run_list_test.cpp
        run_page_test.cpp window_test.cpp answers_test.cpp import_dialog_test.cpp safety_test.cpp
        analysis_test.cpp network_page_test.cpp
    LINK takt_gui takt_probe_support Qt6::Test SQLiteCpp)
add_dependencies(gui_tests takt-probe)
