taktlab_library(takt_model
    event.cpp
    findings.cpp
    json.cpp
    json_reading.cpp
    limit.cpp
    measurement.cpp
    metric.cpp
    notice.cpp
    private_text.cpp
    recipe.cpp
    run.cpp
    setup.cpp
    spill/spill_buffer.cpp
    spill/spill_page.cpp
    stops.cpp
    text.cpp
    tracks/growing_track.cpp
    tracks/packed_column.cpp
    tracks/packed_track.cpp
    tracks/squeezed_rows.cpp
    tracks/track.cpp
    tracks/track_view.cpp
    tracks/track_writer.cpp
    units.cpp
    utf8.cpp)
target_link_libraries(takt_model PUBLIC fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE simdjson::simdjson)
