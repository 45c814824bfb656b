taktlab_tests(capture_tests LABEL capture
    SOURCES
        containers_test.cpp
        drafts_test.cpp
        frames.cpp
        links_test.cpp
        pairing_test.cpp
        protocols_test.cpp
        read_capture_test.cpp
        reading.cpp
        shortcuts_test.cpp taps_test.cpp
    LINK takt_capture ZLIB::ZLIB)
