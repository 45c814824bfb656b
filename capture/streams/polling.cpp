#include "capture/streams/polling.h"

#include "capture/streams/flow_rows.h"

#include <map>

namespace takt {
namespace {

void countBy(const TrackReader& requests, Stream& answers) {
    std::vector<Nanos> times;
    std::size_t chunk = 0;
    std::size_t row = 0;
    const auto requestsUntil = [&](Nanos time) {
        for (std::int64_t count = 0;; ++count, ++row) {
            if (row == times.size() && chunk < requests.chunkCount()) {
                requests.read(chunk++, flow_rows::timeColumn, times);
                row = 0;
            }
            if (row == times.size() || times[row] > time) {
                return count;
            }
        }
    };
    std::int64_t number = 0;
    answers.track = flow_rows::renumbered(*answers.track, [&](const flow_rows::Row& answer) {
        // At least one, as the capture may have missed the request.
        return number += std::max<std::int64_t>(requestsUntil(answer[flow_rows::timeColumn]), 1);
    });
    answers.counter = Counter();
}

} // namespace

void countByRequests(std::span<Stream> streams) {
    std::multimap<std::pair<const Protocol*, std::uint64_t>, const Stream*> byIdentity;
    for (const Stream& stream : streams) {
        if (stream.key.protocol != nullptr) {
            byIdentity.emplace(std::pair(stream.key.protocol, stream.key.identity), &stream);
        }
    }
    for (Stream& stream : streams) {
        if (!stream.answers || stream.counter) {
            continue;
        }
        // Seen at several points, they cannot be told from those of another network.
        const auto [first, end] = byIdentity.equal_range({stream.key.protocol, *stream.answers});
        if (first != end && std::next(first) == end) {
            countBy(*first->second->track, stream);
        }
    }
}

} // namespace takt
