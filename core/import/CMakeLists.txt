taktlab_library(takt_import
    capture_import.cpp
    import_file.cpp
    probe_measurements.cpp
    recording.cpp
    recording_import.cpp
    replies.cpp
    round_trip_measurements.cpp
    sightings.cpp)
target_link_libraries(takt_import PUBLIC takt_capture takt_analysis PRIVATE takt_wire)
