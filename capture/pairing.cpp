#include "capture/pairing.h"

#include "capture/sightings_log.h"
#include "capture/stream_names.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <tuple>

namespace takt {
namespace {

/// A point's frames in the order of their marks, and then of time.
struct Marked {
    std::uint64_t mark;
    Nanos time;
    std::int64_t frame;

    auto operator<=>(const Marked&) const = default;
};

std::vector<Marked> marked(const Viewpoint& point, bool sliced) {
    std::vector<Marked> all;
    all.reserve(point.frames.size());
    for (const Sighting& each : point.frames) {
        all.push_back({sliced ? each.headMark : each.mark, each.time, 0});
    }
    std::ranges::stable_sort(all, {}, &Marked::time);
    std::ranges::for_each(
        all, [frame = std::int64_t{0}](Marked& each) mutable { each.frame = ++frame; });
    std::ranges::sort(all);
    return all;
}

/// `visit(sends, copies)` for each mark that was sent.
template <typename Visit>
void forEachMark(std::span<const Marked> sent, std::span<const Marked> seen, Visit visit) {
    const auto take = [](std::span<const Marked>& from, std::uint64_t mark) {
        const auto first =
            std::ranges::find_if(from, [&](const Marked& each) { return each.mark >= mark; });
        const auto end =
            std::find_if(first, from.end(), [&](const Marked& each) { return each.mark > mark; });
        from = {end, from.end()};
        return std::span(first, end);
    };
    while (!sent.empty()) {
        const std::uint64_t mark = sent.front().mark;
        visit(take(sent, mark), take(seen, mark));
    }
}

Nanos medianDelay(const Pairs& pairs) {
    std::vector<Nanos> delays;
    std::ranges::transform(pairs.pairs, std::back_inserter(delays), &Pairs::Pair::delay);
    const auto middle = delays.begin() + std::ssize(delays) / 2;
    std::ranges::nth_element(delays, middle);
    return delays.empty() ? missing : *middle;
}

/// `span` is when the second point was being captured.
Pairs pair(const Trail& trail, const Viewpoint& first, const Viewpoint& second, Extent span) {
    const std::vector<Marked> sent = marked(first, trail.sliced);
    const std::vector<Marked> seen = marked(second, trail.sliced);
    Pairs result{.frames = std::ssize(sent)};
    // Frames that are one of a kind show whether the second clock is behind.
    Nanos behind = 0;
    forEachMark(sent, seen, [&](std::span<const Marked> sends, std::span<const Marked> copies) {
        if (sends.size() == 1 && copies.size() == 1 && !trail.counted) {
            behind = std::min(behind, copies[0].time - sends[0].time);
        }
    });
    forEachMark(sent, seen, [&](std::span<const Marked> sends, std::span<const Marked> copies) {
        result.identical += sends.size() > 1 && !trail.counted ? std::ssize(sends) : 0;
        for (std::size_t index = 0; index < sends.size(); ++index) {
            const Marked& send = sends[index];
            // A number that has come round again belongs to the nearest of its sendings.
            const auto startOf = [&](std::size_t own) {
                if (own == sends.size() || (own == 0 && sends.size() == 1)) {
                    return own == 0 ? missing : std::numeric_limits<Nanos>::max();
                }
                const std::size_t next = std::max<std::size_t>(own, 1);
                const Nanos round = sends[next].time - sends[next - 1].time;
                return sends[own].time +
                       (trail.counted && !trail.isConversation ? -round / 4 : behind);
            };
            const auto from = std::ranges::lower_bound(copies, startOf(index), {}, &Marked::time);
            const auto to = std::ranges::lower_bound(copies, startOf(index + 1), {}, &Marked::time);
            if (from < to) {
                result.pairs.push_back({send.frame, send.time, from->time - send.time});
                result.duplicates += to - from - 1;
            } else if (send.time < span.min || send.time > span.max) {
                ++result.outside;
            }
        }
    });
    std::ranges::sort(result.pairs, {}, &Pairs::Pair::frame);
    return result;
}

class Pairer {
public:
    Pairer(const std::array<CaptureFiles*, 2>& files, std::array<Extent, 2> spans, Paired& paired)
        : files_(files), spans_(spans), paired_(paired) {}

    void take(Trail& trail) {
        std::ranges::stable_sort(trail.points, std::greater(),
                                 [](const Viewpoint& each) { return each.frames.size(); });
        const std::size_t before = paired_.streams.size();
        if (trail.isConversation) {
            takeConversation(trail);
        } else if (files_[1] != nullptr) {
            const auto first = std::ranges::find(trail.points, 0, &Viewpoint::file);
            const auto second = std::ranges::find(trail.points, 1, &Viewpoint::file);
            if (first != trail.points.end() && second != trail.points.end()) {
                keep(trail, *first, *second, pair(trail, *first, *second, spans_[1]));
            }
        } else if (trail.points.size() > 1) {
            takeBetweenPorts(trail);
        }
        if (paired_.streams.size() == before && !trail.isConversation) {
            paired_.unpaired.emplace_back(nameOf(trail.points[0]), trail.points[0].frames.size());
        }
    }

private:
    void takeBetweenPorts(const Trail& trail) {
        const Viewpoint& one = trail.points[0];
        const Viewpoint& other = trail.points[1];
        Pairs forward = pair(trail, one, other, spans_[0]);
        Pairs backward = pair(trail, other, one, spans_[0]);
        const Nanos there = medianDelay(forward);
        const Nanos back = medianDelay(backward);
        if (back >= 0 && (there < 0 || back < there)) {
            keep(trail, other, one, std::move(backward));
        } else {
            keep(trail, one, other, std::move(forward));
        }
    }

    /// A plain echo's replies look like requests, so the client is whoever spoke first.
    void takeConversation(const Trail& trail) {
        const Viewpoint& client =
            *std::ranges::min_element(trail.points, {}, [](const Viewpoint& each) {
                return std::pair(each.isReply, each.frames.front().time);
            });
        const auto speakerOf = [](const Viewpoint& point) {
            const Addresses& own = point.stream.key.addresses;
            return std::tuple(own.sourceIp, own.sourcePort, point.isReply);
        };
        std::vector speakers{speakerOf(client)};
        for (const Viewpoint& point : trail.points) {
            if (!client.isReply && std::ranges::count(speakers, speakerOf(point)) == 0) {
                speakers.push_back(speakerOf(point));
                keep(trail, client, point, pair(trail, client, point, spans_[0]));
            }
        }
    }

    const Port& portOf(const Viewpoint& point) const {
        return files_.at(static_cast<std::size_t>(point.file))->ports().at(point.stream.key.port);
    }

    std::string nameOf(const Viewpoint& point) const {
        return streamName(point.stream.key.addresses) +
               (point.stream.identity.empty() ? "" : ", " + point.stream.identity);
    }

    std::string placeOf(const Viewpoint& point) const {
        constexpr std::array directions{"", " in", " out"};
        return fmt::format("{}{}", point.stream.key.interface(portOf(point).number),
                           directions.at(static_cast<std::size_t>(point.stream.key.direction)));
    }

    void keep(const Trail& trail, const Viewpoint& first, const Viewpoint& second, Pairs pairs) {
        if (pairs.pairs.empty()) {
            return;
        }
        pairs.roundTrip = trail.isConversation;
        pairs.name = nameOf(trail.isConversation ? second : first);
        if (!trail.isConversation && files_[1] == nullptr) {
            pairs.name += fmt::format(", from port {} to {}", placeOf(first), placeOf(second));
        }
        pairs.interface = first.stream.key.interface(portOf(first).number);
        pairs.protocol = trail.counted ? first.stream.key.protocol->name : "";
        paired_.streams.push_back(std::move(pairs));
    }

    std::array<CaptureFiles*, 2> files_;
    std::array<Extent, 2> spans_;
    Paired& paired_;
};

} // namespace

Paired pairFrames(CaptureFiles& earlier, CaptureFiles* later, const CaptureOptions& options,
                  const Progress& progress) {
    const std::array files{&earlier, later};
    const std::size_t count = later != nullptr ? 2 : 1;
    SightingsLog log(options.counter, later == nullptr);
    std::array<Extent, 2> spans;
    Paired paired;
    for (std::size_t file = 0; file < count; ++file) {
        const CaptureNotes notes =
            readFrames(*files.at(file), options, progress.part(0, 0.6).step(file, count),
                       [&](const Frame& frame) {
                           spans.at(file).add(frame.time != missing ? Extent{frame.time, frame.time}
                                                                    : Extent());
                           log.add(static_cast<int>(file), frame);
                       });
        if (file == 0) {
            paired = {notes};
            continue;
        }
        paired.frames += notes.frames;
        paired.whole = paired.whole && notes.whole;
        paired.stamps += notes.stamps != paired.stamps ? ", and later " + notes.stamps : "";
        paired.stampSource =
            notes.stampSource == paired.stampSource ? notes.stampSource : std::nullopt;
        paired.drops =
            notes.drops ? std::optional(*notes.drops + paired.drops.value_or(0)) : paired.drops;
        for (const std::string& warning : notes.warnings) {
            paired.warnings.push_back("In the later capture: " + warning);
        }
    }
    if (log.leftOut() > 0) {
        paired.warnings.push_back(
            fmt::format("Left out {} of streams past the limit. Use a filter to reach them.",
                        formatCount(log.leftOut(), "frame")));
    }
    Pairer pairer(files, spans, paired);
    for (std::size_t index = 0; index < log.trails().size(); ++index) {
        progress.part(0.6, 1).report(index, log.trails().size());
        pairer.take(log.trails()[index]);
        log.trails()[index] = {};
    }
    return paired;
}

} // namespace takt
