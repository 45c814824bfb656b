taktlab_library(takt_capture_support frames.cpp protocol_frames.cpp reading.cpp)
target_link_libraries(takt_capture_support PUBLIC takt_test_support takt_capture)

taktlab_tests(capture_tests LABEL capture
    SOURCES
        containers_test.cpp
        counters_test.cpp
        descriptions_test.cpp
        drafts_test.cpp
        links_test.cpp
        lab_frames_test.cpp
        long_files_test.cpp
        messages_test.cpp
        pairing_test.cpp
        protocols_test.cpp
        read_capture_test.cpp
        shortcuts_test.cpp
        taps_test.cpp
        tunnels_test.cpp
    LINK takt_capture_support ZLIB::ZLIB)
