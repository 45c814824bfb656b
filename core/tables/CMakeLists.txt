taktlab_library(takt_tables
    causes.cpp
    comparability.cpp
    history.cpp
    prometheus.cpp
    verdict_text.cpp
    comparison.cpp
    facts.cpp
    frame_tables.cpp
    grid.cpp
    grid_table.cpp
    margin_advice.cpp
    round_trip_tables.cpp
    run_search.cpp
    run_tags.cpp
    sample_tables.cpp
    setup.cpp
    switch_cost.cpp
    table_text.cpp
    trust.cpp)
target_link_libraries(takt_tables PUBLIC takt_analysis)
taktlab_optimise_less(takt_tables -O1)
