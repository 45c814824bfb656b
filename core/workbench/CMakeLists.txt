taktlab_library(takt_workbench attach.cpp example.cpp locations.cpp pick.cpp workbench.cpp)
target_link_libraries(takt_workbench PUBLIC takt_lab takt_tables PRIVATE takt_store)
