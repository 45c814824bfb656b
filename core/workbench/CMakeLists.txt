taktlab_library(takt_workbench
    attach.cpp
    check.cpp
    damage.cpp
    example.cpp
    extract.cpp
    history.cpp
    locations.cpp
    monitor.cpp
    output_file.cpp
    pick.cpp
    recovery.cpp
    responders.cpp
    sample_export.cpp
    series.cpp
    workbench.cpp
    workbench_edits.cpp)
target_link_libraries(takt_workbench PUBLIC takt_lab takt_tables PRIVATE takt_store Qt6::Core)
