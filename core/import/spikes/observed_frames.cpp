#include "core/import/spikes/observed_frames.h"

#include "capture/decode/link_layer.h"
#include "core/model/text.h"

#include <fmt/format.h>
#include <wire/record.h>

namespace takt {
namespace {

void requireOfFrames(bool condition) {
    if (!condition) {
        throw BrokenFile("is damaged (a record of frames is not valid)");
    }
}

} // namespace

void ObservedFrames::take(Bytes body) {
    constexpr std::size_t headBytes = 24;
    requireOfFrames(body.size() >= headBytes);
    now_ = std::max<Nanos>(usableTime(loadLittle<std::uint64_t>(body, 0)), 0);
    drops_ = static_cast<std::int64_t>(loadLittle<std::uint64_t>(body, 8) & INT64_MAX);
    lateCycles_ = static_cast<std::int64_t>(loadLittle<std::uint64_t>(body, 16) & INT64_MAX);
    unread_ = body.subspan(headBytes);
    reader.read();
}

std::uint64_t ObservedFrames::takeNumber() {
    std::uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        requireOfFrames(!unread_.empty() && shift < 64);
        const std::uint8_t byte = unread_[0];
        unread_ = unread_.subspan(1);
        number |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

bool ObservedFrames::next(Frame& frame) {
    if (unread_.empty()) {
        return false;
    }
    const std::uint64_t head = takeNumber();
    requireOfFrames(head / 4 < TAKT_OBSERVED_SLOTS);
    Slot& slot = slots_[head / 4];
    if ((head & TAKT_OBSERVED_NEW_FLOW) != 0) {
        slot = {takeNumber(), std::vector<std::uint8_t>(TAKT_OBSERVED_MAX_BYTES)};
    }
    const std::uint64_t step = takeNumber();
    time_ = usableTime(Int128{time_} + (step % 2 == 0 ? Int128{step / 2} : -Int128{step / 2} - 1));
    const std::uint64_t wireLength = takeNumber();
    const std::uint64_t length = takeNumber();
    requireOfFrames(time_ != missing && length <= slot.bytes.size() && length <= wireLength &&
                    wireLength <= UINT32_MAX);
    for (std::uint64_t at = 0, count = takeNumber(); count != 0; count = takeNumber()) {
        const std::uint64_t unchanged = takeNumber();
        requireOfFrames(unchanged <= length - at && count <= length - at - unchanged &&
                        count <= unread_.size());
        at += unchanged;
        std::ranges::copy(unread_.first(count), slot.bytes.data() + at);
        unread_ = unread_.subspan(count);
        at += count;
    }
    frame = {.time = time_,
             .linkType = ethernetLink,
             .bytes = Bytes(slot.bytes).first(length),
             .wireLength = static_cast<std::uint32_t>(wireLength),
             .direction = (head & TAKT_OBSERVED_OUTBOUND) != 0 ? Direction::out : Direction::in};
    ++count_;
    if (onFrame) {
        onFrame(frame, slot.flow);
    }
    return true;
}

void concludeObserving(const ObservedFrames& frames, Run& run) {
    run.frames = frames.count();
    run.provenance.source = Provenance::Source::frames;
    run.provenance.timestampSource = timestamp_sources::host;
    run.provenance.captureDrops = frames.drops();
    if (frames.drops() > 0) {
        run.notices.push_back(
            doubt("capture_drops",
                  fmt::format("The probe could not keep up, and missed {}, which may show as loss "
                              "or as late cycles. Give it a filter that lets less through.",
                              formatCount(frames.drops(), "frame"))));
    }
}

} // namespace takt
