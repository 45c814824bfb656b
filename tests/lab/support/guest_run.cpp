#include "tests/lab/support/guest_run.h"

#include "tests/support/files.h"
#include "wire/frame.h"

#include <net/ethernet.h>
#include <nlohmann/json.hpp>
#include <pcap/pcap.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace takt::test {
namespace {

std::size_t bytesBeforePayload(int etherType) {
    switch (etherType) {
    case TAKT_FRAME_ETHERTYPE:
        return 0;
    case ETHERTYPE_IP:
        return 20 + 8;
    case ETHERTYPE_IPV6:
        return 40 + 8;
    default:
        throw std::runtime_error("unexpected EtherType " + std::to_string(etherType));
    }
}

CapturedFrame parseFrame(const pcap_pkthdr& head, std::string_view bytes) {
    const auto takeWord = [&] {
        const auto word = static_cast<int>(bigEndian(bytes.substr(0, 2)));
        bytes = bytes.substr(2);
        return word;
    };
    CapturedFrame frame{.arrivalUtc = head.ts.tv_sec * 1'000'000'000LL + head.ts.tv_usec};
    bytes = bytes.substr(offsetof(ether_header, ether_type));
    frame.etherType = takeWord();
    if (frame.etherType == ETHERTYPE_VLAN) {
        const int tag = takeWord();
        frame.vlan = tag & 0xfff;
        frame.pcp = tag >> 13;
        frame.etherType = takeWord();
    }
    frame.header = parseProbePayload(bytes.substr(bytesBeforePayload(frame.etherType)));
    return frame;
}

} // namespace

std::string GuestRun::path(const std::string& suffix) const {
    return binaryDir() / "tests/lab/results" / (name_ + suffix);
}

int GuestRun::status() const {
    return std::stoi(readFile(path(".status")));
}

std::string GuestRun::summary() const {
    return readFile(path(".summary"));
}

Recording GuestRun::recording() const {
    return parseRecording(readFile(recordingPath()));
}

std::vector<CapturedFrame> GuestRun::frames() const {
    std::array<char, PCAP_ERRBUF_SIZE> error{};
    const std::unique_ptr<pcap_t, decltype(&pcap_close)> file(
        pcap_open_offline_with_tstamp_precision(capturePath().c_str(), PCAP_TSTAMP_PRECISION_NANO,
                                                error.data()),
        pcap_close);
    if (!file) {
        throw std::runtime_error(error.data());
    }
    std::vector<CapturedFrame> frames;
    pcap_pkthdr* head = nullptr;
    const u_char* bytes = nullptr;
    int result = 0;
    while ((result = pcap_next_ex(file.get(), &head, &bytes)) == 1) {
        frames.push_back(parseFrame(*head, {reinterpret_cast<const char*>(bytes), head->caplen}));
    }
    if (result != PCAP_ERROR_BREAK) {
        throw std::runtime_error(pcap_geterr(file.get()));
    }
    return frames;
}

Column GuestRun::capturedSequences() const {
    Column sequences;
    for (const CapturedFrame& frame : frames()) {
        sequences.push_back(frame.header.sequence);
    }
    return sequences;
}

std::optional<EtfCounters> GuestRun::etf() const {
    for (const nlohmann::json& qdisc : nlohmann::json::parse(readFile(path(".qdiscs.json")))) {
        if (qdisc.at("kind") == "etf") {
            return EtfCounters{qdisc.at("packets"), qdisc.at("drops"), qdisc.at("overlimits")};
        }
    }
    return std::nullopt;
}

} // namespace takt::test
