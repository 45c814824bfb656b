#pragma once

#include "capture/frame_source.h"

struct pcap_dumper;

namespace takt {

/// Makes a pcap file of Ethernet frames with nanosecond timestamps, in memory.
class PcapWriter {
public:
    PcapWriter();
    PcapWriter(const PcapWriter&) = delete;
    PcapWriter& operator=(const PcapWriter&) = delete;
    ~PcapWriter();

    void add(const Frame& ethernetFrame);
    std::string bytes() const;

private:
    char* buffer_ = nullptr;
    std::size_t size_ = 0;
    pcap_dumper* dumper_ = nullptr;
};

} // namespace takt
