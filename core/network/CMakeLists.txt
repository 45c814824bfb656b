taktlab_library(takt_network
    captured_frames.cpp
    events.cpp
    load_jumps.cpp
    moments.cpp
    network.cpp
    places_in_cycle.cpp
    wire.cpp)
target_link_libraries(takt_network PUBLIC takt_measure)
