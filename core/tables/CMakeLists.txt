taktlab_library(takt_tables
    causes.cpp
    comparability.cpp
    comparison.cpp
    facts.cpp
    frame_tables.cpp
    grid.cpp
    grid_places.cpp
    grid_table.cpp
    margin_advice.cpp
    round_trip_tables.cpp
    sample_tables.cpp
    setting_words.cpp
    setup.cpp
    spike_tables.cpp
    spike_words.cpp
    switch_cost.cpp
    table_text.cpp
    verdict_text.cpp)
target_link_libraries(takt_tables PUBLIC takt_measure)
taktlab_optimise_less(takt_tables -O1)
