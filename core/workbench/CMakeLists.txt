taktlab_library(takt_workbench example.cpp locations.cpp pick.cpp workbench.cpp)
target_link_libraries(takt_workbench PUBLIC takt_import takt_tables PRIVATE takt_store)
