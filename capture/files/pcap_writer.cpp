#include "capture/files/pcap_writer.h"

#include <pcap/pcap.h>

#include <cstdlib>
#include <memory>

namespace takt {

PcapWriter::PcapWriter() {
    constexpr int mostFrameBytes = 262'144;
    const std::unique_ptr<pcap_t, void (*)(pcap_t*)> form(
        pcap_open_dead_with_tstamp_precision(DLT_EN10MB, mostFrameBytes,
                                             PCAP_TSTAMP_PRECISION_NANO),
        pcap_close);
    std::FILE* stream = form ? open_memstream(&buffer_, &size_) : nullptr;
    dumper_ = stream != nullptr ? pcap_dump_fopen(form.get(), stream) : nullptr;
    if (dumper_ == nullptr) {
        throw std::bad_alloc();
    }
}

PcapWriter::~PcapWriter() {
    pcap_dump_close(dumper_);
    std::free(buffer_);
}

void PcapWriter::add(const Frame& ethernetFrame) {
    const auto captured = static_cast<std::uint32_t>(ethernetFrame.bytes.size());
    const pcap_pkthdr head{
        {ethernetFrame.time / nanosPerSecond, ethernetFrame.time % nanosPerSecond},
        captured,
        std::max(captured, ethernetFrame.wireLength)};
    pcap_dump(reinterpret_cast<u_char*>(dumper_), &head, ethernetFrame.bytes.data());
}

std::string PcapWriter::bytes() const {
    if (pcap_dump_flush(dumper_) != 0) {
        throw std::bad_alloc();
    }
    return {buffer_, size_};
}

} // namespace takt
