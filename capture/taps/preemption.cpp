#include "capture/taps/preemption.h"

#include "capture/decode/link_layer.h"

#include <array>

namespace takt {
namespace {

constexpr std::array<std::uint8_t, 4> starts{0xE6, 0x4C, 0x7F, 0xB3};
// Profitap lists AD where Wireshark has 2A.
constexpr std::array<std::uint8_t, 5> continuations{0x61, 0x52, 0x9E, 0x2A, 0xAD};
/// What the CRC differs by when more follows.
constexpr std::uint32_t moreFollows = 0xFFFF;
constexpr std::size_t mostFrameBytes = 16'384;

} // namespace

Preemption::Piece Preemption::take(Frame& record) {
    const std::size_t at = delimiterOf(record.bytes);
    if (record.bytes.size() < at + 2 + ethernetHeaderBytes + fcsBytes) {
        return Piece::notOne;
    }
    const bool starting = std::ranges::count(starts, record.bytes[at]) > 0;
    if (!starting && std::ranges::count(continuations, record.bytes[at]) == 0) {
        return Piece::notOne;
    }
    // A continuation has a count of pieces after its delimiter.
    record.trim(at + (starting ? 1 : 2), 0);
    record.timestamp = Timestamp::fullFrame;
    if (record.sliced()) {
        // Without its CRC, nothing says whether more follows. Its start is all that is needed.
        return starting ? Piece::completes : Piece::held;
    }
    Begun& begun = byPort_[record.port];
    if (starting) {
        incomplete_ += begun.open ? 1 : 0;
        begun = {record, {}, true};
    } else if (!begun.open || begun.bytes.size() > mostFrameBytes) {
        ++incomplete_;
        return Piece::held;
    }
    begun.bytes.insert(begun.bytes.end(), record.bytes.begin(), record.bytes.end());
    const Bytes soFar = Bytes(begun.bytes).first(begun.bytes.size() - fcsBytes);
    const std::uint32_t wrongBits =
        crcOf(soFar) ^ loadLittle<std::uint32_t>(begun.bytes, soFar.size());
    if (wrongBits == moreFollows) {
        begun.bytes.resize(soFar.size());
        return Piece::held;
    }
    begun.open = false;
    record = begun.first;
    record.preempted = !starting;
    record.damaged = record.damaged || wrongBits != 0;
    record.bytes = begun.bytes;
    record.wireLength = static_cast<std::uint32_t>(begun.bytes.size());
    return Piece::completes;
}

std::int64_t Preemption::incomplete() const {
    return incomplete_ +
           std::ranges::count_if(byPort_, [](const auto& each) { return each.second.open; });
}

} // namespace takt
