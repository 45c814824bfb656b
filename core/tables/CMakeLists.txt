taktlab_library(takt_tables
    causes.cpp
    comparability.cpp
    comparison.cpp
    facts.cpp
    frame_tables.cpp
    grid.cpp
    grid_places.cpp
    grid_table.cpp
    history.cpp
    margin_advice.cpp
    prometheus.cpp
    round_trip_tables.cpp
    run_search.cpp
    run_tags.cpp
    sample_tables.cpp
    setup.cpp
    switch_cost.cpp
    table_text.cpp
    trust.cpp
    verdict_text.cpp)
target_link_libraries(takt_tables PUBLIC takt_analysis)
taktlab_optimise_less(takt_tables -O1)
