taktlab_library(takt_analysis
    cycle_shape.cpp
    cycle_walk.cpp
    difference.cpp
    fates.cpp
    frame_account.cpp
    histogram.cpp
    measure.cpp
    period_deviation.cpp
    round_period.cpp
    samples.cpp
    sequence_set.cpp
    sequence_tracker.cpp
    statistics.cpp
    stream_tracks.cpp
    trace.cpp)
target_link_libraries(takt_analysis PUBLIC takt_model)
