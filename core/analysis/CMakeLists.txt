taktlab_library(takt_analysis
    cycle_shape.cpp
    cycle_walk.cpp
    difference.cpp
    histogram.cpp
    measure.cpp
    period_deviation.cpp
    round_period.cpp
    samples.cpp
    sequence_tracker.cpp
    statistics.cpp
    trace.cpp)
target_link_libraries(takt_analysis PUBLIC takt_model)
