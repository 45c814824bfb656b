add_library(takt_wire INTERFACE)
target_include_directories(takt_wire INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
