taktlab_tests(capture_tests LABEL capture
    SOURCES
        containers_test.cpp
        counters_test.cpp
        descriptions_test.cpp
        drafts_test.cpp
        frames.cpp
        links_test.cpp
        lab_frames_test.cpp
    long_files_test.cpp
        messages_test.cpp
        pairing_test.cpp
        protocol_frames.cpp
        protocols_test.cpp
        read_capture_test.cpp
        reading.cpp
        shortcuts_test.cpp
        taps_test.cpp
        tunnels_test.cpp
    LINK takt_capture ZLIB::ZLIB)
