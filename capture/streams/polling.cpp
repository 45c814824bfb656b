#include "capture/streams/polling.h"

#include "capture/streams/flow_rows.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <map>
#include <set>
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

/// Returns the number of the last request that was answered.
std::int64_t pairWith(const TrackReader& asked, Stream& answers, DerivedSamples& times) {
    using namespace flow_rows;
    Requests requests(asked, answers.key.protocol->extra == Protocol::Extra::tag);
    std::int64_t highest = 0;
    std::int64_t answered = 0;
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
        answered = std::max(answered, request->number);
        highest = std::max(highest, request->number + unasked);
        return request->number + unasked;
    });
    answers.counter = Counter();
    times.readings.frames = answers.track->rowCount();
    times.readings.lost = std::max<std::int64_t>(answered - answers.track->rowCount() + unasked, 0);
    return answered;
}

/// The first request after so many, and how many from there on were sent by that time.
Reported unansweredAfter(const TrackReader& asked, std::int64_t answered, Nanos until) {
    Reported first{.kind = EventKind::noAnswer, .after = 0};
    if (answered >= asked.rowCount()) {
        return first;
    }
    std::int64_t number = 0;
    flow_rows::forEach<flow_rows::timeColumn, flow_rows::packetColumn>(
        asked, [&](Nanos time, std::int64_t packet) {
            if (++number > answered && time != missing && time <= until && first.after++ == 0) {
                first.time = time;
                first.packet = packet;
            }
        });
    return first;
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

constexpr std::int64_t fewestAnswers = 10;

class Polling {
public:
    Polling(std::span<Stream> streams, std::span<const std::string> names, Findings& findings)
        : streams_(streams), names_(names), findings_(findings) {
        for (const Stream& stream : streams) {
            end_ = std::max(end_, stream.track->extent(flow_rows::timeColumn).max);
            if (stream.key.protocol != nullptr) {
                byIdentity_[{stream.key.protocol, stream.key.identity}].push_back(&stream);
            }
            if (stream.answers) {
                answered_.insert({stream.key.protocol, *stream.answers});
            }
        }
    }

    void take(std::size_t index) {
        constexpr std::size_t mostPoints = 16;
        Stream& stream = streams_[index];
        if (stream.asks && !answered_.contains({stream.key.protocol, stream.key.identity})) {
            // Where nothing at all is answered, the capture has only one direction.
            const auto other = answered_.lower_bound({stream.key.protocol, 0});
            if (other != answered_.end() && other->first == stream.key.protocol) {
                reportUnanswered(stream, 0, 0);
            }
        }
        if (!stream.answers || stream.counter) {
            return;
        }
        const std::vector<const Stream*>& candidates =
            byIdentity_[{stream.key.protocol, *stream.answers}];
        if (const Stream* requests =
                candidates.size() <= mostPoints ? requestsFor(stream, candidates) : nullptr) {
            DerivedSamples times("Response time of " + names_[index], Metric::responseTime, index);
            const std::int64_t answered = pairWith(*requests->track, stream, times);
            *times.readings.lost += reportUnanswered(*requests, answered, 2 * longestWait(times));
            if (times.track->rowCount() >= fewestAnswers) {
                findings_.samples.push_back(std::move(times));
            }
        }
    }

    void explain(Notices& notices) const {
        if (silent_ > 0) {
            notices.push_back(doubt(
                "unanswered",
                fmt::format("{}{} gets no answer to its last {}. If that was meant, filter it out.",
                            firstSilent_,
                            silent_ > 1
                                ? fmt::format(", like {},", formatCount(silent_ - 1, "more stream"))
                                : "",
                            formatCount(firstCount_, "request"))));
        }
    }

private:
    using Identity = std::pair<const Protocol*, std::uint64_t>;

    static Nanos longestWait(const DerivedSamples& times) {
        Nanos longest = 0;
        for (std::size_t chunk = 0; chunk < times.track->chunkCount(); ++chunk) {
            longest = std::max(
                longest, times.track->packed(chunk, times.track->info().columnIndex(columns::value))
                             .extent.max);
        }
        return std::min(longest, nanosPerSecond);
    }

    /// The capture may have ended before an answer was due.
    std::int64_t reportUnanswered(const Stream& requests, std::int64_t answered, Nanos patience) {
        const Extent span = requests.track->extent(flow_rows::timeColumn);
        if (span.empty() || requests.track->rowCount() < fewestAnswers) {
            return 0;
        }
        Reported first = unansweredAfter(
            *requests.track, answered,
            end_ - std::max(patience, (span.max - span.min) / requests.track->rowCount()));
        first.track = &requests - streams_.data();
        if (first.after > 0) {
            findings_.reports.add(first);
            if (silent_++ == 0) {
                firstSilent_ = names_[static_cast<std::size_t>(first.track)];
                firstCount_ = first.after;
            }
        }
        return first.after;
    }

    std::span<Stream> streams_;
    std::span<const std::string> names_;
    Findings& findings_;
    Nanos end_ = 0;
    std::map<Identity, std::vector<const Stream*>> byIdentity_;
    std::set<Identity> answered_;
    std::int64_t silent_ = 0;
    std::string firstSilent_;
    std::int64_t firstCount_ = 0;
};

} // namespace

void pairWithRequests(std::span<Stream> streams, std::span<const std::string> names,
                      Findings& findings, Notices& notices) {
    if (std::ranges::none_of(streams,
                             [](const Stream& each) { return each.answers.has_value(); })) {
        return;
    }
    Polling polling(streams, names, findings);
    for (std::size_t index = 0; index < streams.size(); ++index) {
        polling.take(index);
    }
    polling.explain(notices);
}

} // namespace takt
