taktlab_library(takt_tables
    comparison.cpp
    facts.cpp
    frame_tables.cpp
    grid.cpp
    grid_table.cpp
    margin_advice.cpp
    round_trip_tables.cpp
    run_tags.cpp
    switch_cost.cpp
    table_text.cpp)
target_link_libraries(takt_tables PUBLIC takt_analysis)
