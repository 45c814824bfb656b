#include "tests/capture/protocol_frames.h"

namespace takt::test {

std::string ber(int tag, const std::string& content) {
    return big(tag, 1) +
           (content.size() < 128 ? big(std::ssize(content), 1)
                                 : "\x82" + big(std::ssize(content), 2)) +
           content;
}

std::string iec61850(std::uint16_t etherType, const std::string& pdu) {
    return ethernetFrame(etherType, big(0x4000, 2) + big(std::ssize(pdu) + 8, 2) + zeros(4) + pdu,
                         0);
}

std::string sampledValues(std::int64_t count, int asdus, const std::string& id) {
    std::string list;
    for (int n = 0; n < asdus; ++n) {
        list += ber(0x30, ber(0x80, id) + ber(0x82, big(count + n, 2)) + ber(0x83, big(1, 4)) +
                              ber(0x85, "\2") + ber(0x87, zeros(64)));
    }
    return iec61850(0x88BA, ber(0x60, ber(0x80, big(asdus, 1)) + ber(0xA2, list)));
}

std::string ptp(int sdoAndType, std::int64_t sequence, int domain, int logInterval) {
    return big(sdoAndType, 1) + big(2, 1) + big(44, 2) + big(domain, 1) + zeros(15) +
           big(0x020000FFFE000001, 8) + big(1, 2) + big(sequence, 2) + zeros(1) +
           big(logInterval, 1) + zeros(10);
}

std::string aaf(std::int64_t sequence, int stream) {
    return big(0x0281, 2) + big(sequence, 1) + zeros(1) + big(0x020000000001, 6) + big(stream, 2) +
           zeros(4) + big(0x04500210, 4) + big(24, 2) + zeros(26);
}

std::string rtpsData(std::int64_t sequence, int writer, bool littleEndian) {
    const auto number = littleEndian ? little : big;
    return "\x15" + big(littleEndian ? 1 : 0, 1) + number(20, 2) + zeros(2) + number(16, 2) +
           zeros(4) + big(writer, 4) + number(sequence >> 32, 4) + number(sequence, 4);
}

std::string rtpsFrame(const std::string& submessages) {
    return udpFrame(7411, "RTPS" + big(0x0203010F, 4) + "participant1" + submessages);
}

std::string rtps(std::int64_t sequence, bool littleEndian, int writer) {
    const std::string timestamp =
        "\x09" + big(littleEndian ? 1 : 0, 1) + (littleEndian ? little : big)(8, 2) + zeros(8);
    return rtpsFrame(timestamp + rtpsData(sequence, writer, littleEndian));
}

std::string startOfCycle(std::int64_t relativeTime) {
    return padded(ethernetFrame(0x88AB, big(0x01FFF0, 3) + zeros(11) + little(relativeTime, 8)));
}

std::string ethernetIp(std::int64_t connection, std::int64_t sequence) {
    return udpFrame(2222, little(2, 2) + little(0x8002, 2) + little(8, 2) + little(connection, 4) +
                              little(sequence, 4) + little(0xB1, 2) + little(6, 2) + little(1, 2) +
                              "data");
}

std::string someIp(const SomeIp& message) {
    return big(message.serviceAndMethod, 4) + big(std::ssize(message.payload) + 8, 4) + zeros(2) +
           big(message.session, 2) + big(0x0101, 2) + big(message.type, 1) + zeros(1) +
           message.payload;
}

std::string iperf2(std::int64_t sent, std::int64_t count) {
    return udpFrame(5001, big(count, 4) + big(sent / second, 4) + big(sent % second / 1000, 4) +
                              zeros(20));
}

std::string iperf3(std::int64_t sent, const std::string& count) {
    return udpFrame(5201, big(sent / second, 4) + big(sent % second / 1000, 4) + count +
                              "any payload at all");
}

std::string isochron(std::int64_t sequence) {
    return big(today, 8) + big(today - 400'000, 8) + big(sequence, 4) + zeros(30);
}

} // namespace takt::test
