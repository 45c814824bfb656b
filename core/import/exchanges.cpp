#include "core/import/exchanges.h"

#include "capture/protocols/protocol.h"
#include "core/import/results/result.h"

#include <algorithm>
#include <deque>

namespace takt {
namespace {

/// A track's frames, one at a time.
class CountedFrames {
public:
    explicit CountedFrames(const TrackReader& track) : track_(track) { load(); }

    bool ended() const { return row_ == times_.size(); }
    Nanos time() const { return times_[row_]; }
    std::int64_t sequence() const { return sequences_[row_]; }

    void next() {
        if (++row_ == times_.size()) {
            load();
        }
    }

private:
    void load() {
        while (row_ == times_.size() && chunk_ < track_.chunkCount()) {
            track_.read(chunk_, track_.info().columnIndex(columns::time), times_);
            track_.read(chunk_++, track_.info().columnIndex(columns::sequence), sequences_);
            row_ = 0;
        }
    }

    const TrackReader& track_;
    std::vector<std::int64_t> times_;
    std::vector<std::int64_t> sequences_;
    std::size_t chunk_ = 0;
    std::size_t row_ = 0;
};

ToolResult pairedTrips(const TrackReader& requests, const TrackReader& replies,
                       const Progress& progress) {
    // A reply that takes longer than half the counter's range could be a later request's.
    constexpr std::size_t mostWaiting = 32'768;
    struct Request {
        std::int64_t sequence;
        ToolResult::Row row;
    };
    ToolResult result{.name = "Round trip of " + requests.info().name,
                      .readings = {.frames = 0, .lost = 0}};
    std::deque<Request> waiting;
    const auto settleFirst = [&] {
        waiting[0].row.value != missing ? result.rows.add(waiting[0].row)
                                        : void(++*result.readings.lost);
        ++*result.readings.frames;
        waiting.pop_front();
    };
    CountedFrames request(requests);
    Nanos longest = 0;
    std::int64_t number = 0;
    for (CountedFrames reply(replies); !reply.ended() || !request.ended();) {
        progress.throwIfCancelled();
        if (!request.ended() && (reply.ended() || request.time() <= reply.time())) {
            waiting.push_back({request.sequence(), {request.time(), ++number, missing}});
            request.next();
        } else {
            const auto asked = std::ranges::find(waiting.rbegin(), waiting.rend(), reply.sequence(),
                                                 &Request::sequence);
            if (asked != waiting.rend() && asked->row.value == missing) {
                asked->row.value = reply.time() - asked->row.time;
                longest = std::max(longest, asked->row.value);
            }
            reply.next();
        }
        while (!waiting.empty() &&
               (waiting[0].row.value != missing || waiting.size() > mostWaiting)) {
            settleFirst();
        }
    }
    // The last may still have been under way at the end.
    const Nanos end = requests.info().stream->captureEnd.value_or(0);
    while (!waiting.empty()) {
        waiting[0].row.value == missing&& end - waiting[0].row.time <= longest ? waiting.pop_front()
                                                                               : settleFirst();
    }
    return result;
}

bool answers(const TrackInfo& replies, const TrackInfo& requests) {
    if (!replies.stream || !replies.counter || !replies.stream->identity) {
        return false;
    }
    const StreamInfo& reply = *replies.stream;
    const StreamInfo& request = *requests.stream;
    return reply.protocol == request.protocol && reply.source == request.destination &&
           std::ranges::any_of(protocols(), [&](const Protocol* each) {
               return each->name == reply.protocol && each->requestsOf != nullptr &&
                      each->requestsOf(*reply.identity) == request.identity;
           });
}

} // namespace

void addRoundTrips(RunData& data, const Progress& progress) {
    for (const Measurement& each : std::vector(data.run.measurements)) {
        if (!each.hasCycles() || each.isDerived()) {
            continue;
        }
        const auto requests = data.tracks[each.recipe->track];
        Tracks replies = data.tracks;
        std::erase_if(replies,
                      [&](const auto& other) { return !answers(other->info(), requests->info()); });
        // Of several, only the addresses could tell which is this stream's.
        if (requests->info().counter && replies.size() == 1) {
            addResult(data, pairedTrips(*requests, *replies[0], progress), {}, progress.silent());
            data.run.measurements.back().role = each.role;
        }
    }
}

} // namespace takt
