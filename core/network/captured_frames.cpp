#include "core/network/captured_frames.h"

namespace takt {
namespace {

std::vector<Nanos> timesIn(const TrackReader& track, std::size_t chunk) {
    std::vector<Nanos> times;
    track.read(chunk, track.info().columnIndex(columns::time), times);
    return times;
}

CapturedFrame frameIn(const TrackReader& track, std::size_t chunk, std::size_t row, Nanos time) {
    const auto valueOf = [&](std::string_view name) -> std::optional<std::int64_t> {
        std::vector<std::int64_t> values;
        if (const std::optional<std::size_t> column = track.info().findColumn(name)) {
            track.read(chunk, *column, values);
        }
        return row < values.size() && values[row] != missing ? std::optional(values[row])
                                                             : std::nullopt;
    };
    return {time, valueOf(columns::packet), valueOf(columns::priority)};
}

} // namespace

std::optional<CapturedFrame> firstFrameFrom(const TrackReader& track, Nanos time) {
    std::optional<CapturedFrame> found;
    for (std::size_t low = 0, high = track.chunkCount(); low < high;) {
        const std::size_t middle = low + (high - low) / 2;
        const std::vector<Nanos> times = timesIn(track, middle);
        const auto first = std::ranges::find_if(
            times, [&](Nanos each) { return each != missing && each >= time; });
        if (first == times.end()) {
            low = middle + 1;
        } else {
            found = frameIn(track, middle, static_cast<std::size_t>(first - times.begin()), *first);
            high = middle;
        }
    }
    return found;
}

std::optional<CapturedFrame> lastFrameOf(const TrackReader& track) {
    for (std::size_t chunk = track.chunkCount(); chunk-- > 0;) {
        const std::vector<Nanos> times = timesIn(track, chunk);
        for (std::size_t row = times.size(); row-- > 0;) {
            if (times[row] != missing) {
                return frameIn(track, chunk, row, times[row]);
            }
        }
    }
    return std::nullopt;
}

std::optional<std::int64_t> PacketFinder::of(const TrackReader& track, std::int64_t frame,
                                             Nanos time) {
    const std::size_t chunk = static_cast<std::size_t>(frame - 1) / chunkRows;
    const std::size_t row = static_cast<std::size_t>(frame - 1) % chunkRows;
    const std::optional<std::size_t> column = track.info().findColumn(columns::packet);
    if (frame < 1 || chunk >= track.chunkCount() || !column) {
        return std::nullopt;
    }
    if (place_ != std::pair(&track, chunk)) {
        times_ = timesIn(track, chunk);
        track.read(chunk, *column, packets_);
        place_ = {&track, chunk};
    }
    return row < times_.size() && times_[row] == time && packets_[row] != missing
               ? std::optional(packets_[row])
               : std::nullopt;
}

} // namespace takt
