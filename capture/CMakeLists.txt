taktlab_library(takt_capture
    counter_trial.cpp
    filter.cpp
    flow.cpp
    input_file.cpp
    link_layer.cpp
    live_interface.cpp
    packet.cpp
    pcap_reader.cpp
    pcap_stream.cpp
    pcapng_reader.cpp
    protocols/probe.cpp
    protocols/protocol.cpp
    protocols/rtp.cpp
    read_capture.cpp
    stream_collector.cpp
    stream_names.cpp)
target_link_libraries(takt_capture PUBLIC takt_model PRIVATE takt_wire PkgConfig::pcap)
