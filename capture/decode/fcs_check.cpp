#include "capture/decode/fcs_check.h"

#include "capture/decode/link_layer.h"

namespace takt {
namespace {

constexpr std::size_t mostSenders = 4096;

std::uint64_t senderOf(const Frame& frame) {
    return loadBig<std::uint64_t>(frame.bytes, 6) >> 16;
}

} // namespace

bool FcsCheck::learntRight(const Frame& frame) {
    const bool right = !frame.sliced() && endsInFcs(frame.bytes);
    if (right && senders_.size() < mostSenders) {
        senders_.insert(senderOf(frame));
    }
    return right;
}

void FcsCheck::takeOff(Frame& frame) {
    const bool onTrial = trialsLeft_ > 0 && !frame.sliced();
    trialsLeft_ -= onTrial ? 1 : 0;
    const bool proven = !senders_.empty();
    const bool right = (onTrial || proven) && learntRight(frame);
    const bool always = frame.declaresFcs || frame.timestamp == Timestamp::fullFrame ||
                        frame.timestamp == Timestamp::netAnalyzer;
    if (!right && !always && !(proven && senders_.contains(senderOf(frame)))) {
        return;
    }
    frame.damaged = frame.damaged || (proven && !right && !frame.sliced());
    if (frame.wireLength >= ethernetHeaderBytes + fcsBytes) {
        frame.trim(0, fcsBytes);
    }
}

} // namespace takt
