#include "capture/streams/polling.h"

#include "capture/streams/flow_rows.h"

#include <map>
#include <utility>

namespace takt {
namespace {

/// A stream's requests, as far as they have been sent.
class Requests {
public:
    struct Request {
        std::int64_t number = 0;
        Nanos time = missing;
    };

    Requests(const TrackReader& track, bool tagged) : track_(track), tagged_(tagged) {}

    std::int64_t sent() const { return sent_; }

    /// The latest with that tag that has no answer yet.
    std::optional<Request> takeAnswered(Nanos until, std::int64_t tag) {
        // A tag comes round again, so an old one is no evidence.
        constexpr std::int64_t mostInFlight = 32;
        for (;; ++row_) {
            if (row_ == times_.size() && chunk_ < track_.chunkCount()) {
                track_.read(chunk_, flow_rows::timeColumn, times_);
                track_.read(chunk_++, flow_rows::extraColumn, tags_);
                row_ = 0;
            }
            if (row_ == times_.size() || times_[row_] > until) {
                break;
            }
            open(tags_[row_]) = {++sent_, times_[row_]};
        }
        const std::optional<Request> found = std::exchange(open(tag), {});
        return found && sent_ - found->number < mostInFlight ? found : std::nullopt;
    }

private:
    std::optional<Request>& open(std::int64_t tag) {
        return open_.at(tagged_ ? static_cast<std::uint8_t>(tag) : 0);
    }

    const TrackReader& track_;
    bool tagged_;
    std::vector<Nanos> times_;
    std::vector<std::int64_t> tags_;
    std::size_t chunk_ = 0;
    std::size_t row_ = 0;
    std::int64_t sent_ = 0;
    std::array<std::optional<Request>, 256> open_;
};

void pairWith(const TrackReader& asked, Stream& answers, DerivedSamples& times) {
    using namespace flow_rows;
    Requests requests(asked, answers.key.protocol->extra == Protocol::Extra::tag);
    std::int64_t highest = 0;
    // The capture may have missed a request, and its answer then takes a number of its own.
    std::int64_t unasked = 0;
    answers.track = renumbered(*answers.track, [&](const Row& answer) {
        const std::optional<Requests::Request> request =
            requests.takeAnswered(answer[timeColumn], answer[extraColumn]);
        if (!request) {
            ++unasked;
            return ++highest;
        }
        if (request->time != missing && answer[timeColumn] != missing) {
            times.add(answer[timeColumn], answer[packetColumn], answer[timeColumn] - request->time);
        }
        highest = std::max(highest, request->number + unasked);
        return request->number + unasked;
    });
    answers.counter = Counter();
    // The capture may have ended before the last one's answer.
    const std::int64_t due = std::max(requests.sent(), asked.rowCount() - 1);
    times.readings.frames = answers.track->rowCount();
    times.readings.lost = std::max<std::int64_t>(due - answers.track->rowCount() + unasked, 0);
}

/// Seen at several points, they are those of the same port, or else of the tap's other one.
const Stream* requestsFor(const Stream& answers, std::span<const Stream* const> candidates) {
    const auto portOf = [](const Stream& stream) {
        return stream.key.interface(static_cast<int>(stream.key.port));
    };
    for (const int differentBits : {0, 1}) {
        const auto isThere = [&](const Stream* each) {
            return (portOf(*each) ^ portOf(answers)) == differentBits;
        };
        if (const auto count = std::ranges::count_if(candidates, isThere); count > 0) {
            return count == 1 ? *std::ranges::find_if(candidates, isThere) : nullptr;
        }
    }
    return candidates.size() == 1 ? candidates[0] : nullptr;
}

} // namespace

std::vector<DerivedSamples> pairWithRequests(std::span<Stream> streams,
                                             std::span<const std::string> names) {
    constexpr std::int64_t fewestAnswers = 10;
    constexpr std::size_t mostPoints = 16;
    std::map<std::pair<const Protocol*, std::uint64_t>, std::vector<const Stream*>> byIdentity;
    for (const Stream& stream : streams) {
        if (stream.key.protocol != nullptr) {
            byIdentity[{stream.key.protocol, stream.key.identity}].push_back(&stream);
        }
    }
    std::vector<DerivedSamples> all;
    for (std::size_t index = 0; index < streams.size(); ++index) {
        Stream& stream = streams[index];
        if (!stream.answers || stream.counter) {
            continue;
        }
        const std::vector<const Stream*>& candidates =
            byIdentity[{stream.key.protocol, *stream.answers}];
        if (const Stream* requests =
                candidates.size() <= mostPoints ? requestsFor(stream, candidates) : nullptr) {
            DerivedSamples times("Response time of " + names[index], Metric::responseTime, index);
            pairWith(*requests->track, stream, times);
            if (times.track->rowCount() >= fewestAnswers) {
                all.push_back(std::move(times));
            }
        }
    }
    return all;
}

} // namespace takt
