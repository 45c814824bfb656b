taktlab_library(takt_tables
    comparison.cpp facts.cpp frame_tables.cpp margin_advice.cpp table_text.cpp)
target_link_libraries(takt_tables PUBLIC takt_analysis)
