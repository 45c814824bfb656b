taktlab_library(takt_model
    growing_track.cpp
    json.cpp
    limit.cpp
    measurement.cpp
    memory_track.cpp
    notice.cpp
    packed_column.cpp
    private_text.cpp
    run.cpp
    stops.cpp
    text.cpp
    track.cpp
    track_writer.cpp
    units.cpp
    utf8.cpp)
target_link_libraries(takt_model PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
