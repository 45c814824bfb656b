taktlab_library(takt_monitor
    digest.cpp
    history.cpp
    monitor.cpp
    prometheus.cpp
    read_histories.cpp
    retention.cpp
    run_digest.cpp)
target_link_libraries(takt_monitor PUBLIC takt_lab takt_store)
