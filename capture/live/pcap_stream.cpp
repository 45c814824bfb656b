#include "capture/live/pcap_stream.h"

#include "capture/files/pcap_format.h"

namespace takt {

using namespace pcap_format;

void PcapStream::feed(std::string_view bytes, const std::function<void(Frame&)>& visit) {
    unread_.insert(unread_.end(), bytes.begin(), bytes.end());
    Bytes rest = unread_;
    const auto word = [&](std::size_t offset) { return load<std::uint32_t>(rest, offset, order_); };
    if (!linkType_ && rest.size() >= fileHeadBytes) {
        order_ = word(0) == nanosecondMagic ? order_ : std::endian::big;
        if (word(0) != nanosecondMagic) {
            throw BrokenFile("is not a pcap stream with nanosecond timestamps");
        }
        linkType_ = static_cast<std::uint16_t>(word(20));
        rest = rest.subspan(fileHeadBytes);
    }
    while (linkType_ && rest.size() >= recordHeadBytes) {
        const std::uint32_t captured = word(8);
        refuseIfImpossible(captured);
        if (rest.size() < recordHeadBytes + captured) {
            break;
        }
        Frame frame{timeOf(word(0), word(4)), 0, *linkType_,
                    rest.subspan(recordHeadBytes, captured), word(12)};
        visit(frame);
        rest = rest.subspan(recordHeadBytes + captured);
    }
    unread_.erase(unread_.begin(), unread_.end() - std::ssize(rest));
}

} // namespace takt
