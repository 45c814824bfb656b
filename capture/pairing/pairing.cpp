#include "capture/pairing/pairing.h"

#include "capture/pairing/matching.h"
#include "capture/streams/stream_collector.h"
#include "capture/streams/stream_names.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/text.h"
#include "core/model/tracks/growing_track.h"

#include <fmt/core.h>

#include <set>
#include <tuple>

namespace takt {
namespace {

using Points = std::vector<const Viewpoint*>;

const Addresses& addressesOf(const Viewpoint* point) {
    return point->stream.key.addresses;
}

auto socketOf(const Viewpoint* point) {
    return std::tuple(point->stream.key.port, point->stream.key.tapPort);
}

auto speakerOf(const Viewpoint* point) {
    return std::tuple(addressesOf(point).sourceIp, addressesOf(point).sourcePort, point->isReply);
}

/// A plain echo's replies look like requests, so the client is whoever first said a number. Not the
/// first number, as the capture may begin between a request and its reply.
const Viewpoint* clientAmong(const Points& points) {
    const std::uint64_t number = points[0]->frames.at(points[0]->frames.size() / 2).number;
    return *std::ranges::min_element(points, {}, [&](const Viewpoint* each) {
        const auto said = std::ranges::find(each->frames, number, &SeenFrame::number);
        return std::pair(each->isReply, said != each->frames.end()
                                            ? (*said).time
                                            : std::numeric_limits<Nanos>::max());
    });
}

class Pairer {
public:
    Pairer(const std::array<CaptureFiles*, 2>& files, std::array<Extent, 2> spans, Paired& paired,
           const Progress& progress)
        : files_(files), spans_{spans[0], spans[files[1] != nullptr ? 1 : 0]}, paired_(paired),
          progress_(progress) {}

    void take(Trail& trail) {
        Points points;
        for (Viewpoint& point : trail.points) {
            sortBy(point.frames, &SeenFrame::time, progress_);
            point.settleRole();
            points.push_back(&point);
        }
        std::ranges::stable_sort(points, std::greater(),
                                 [](const Viewpoint* each) { return each->frames.size(); });
        if (trail.isConversation) {
            takeConversation(trail, points);
        } else if (!takeEachVlan(trail, points) && !takeBusiest(trail, points)) {
            leaveUnpaired(points);
        }
    }

    /// In one capture, only the streams that were followed show which ports frames set out from.
    void finish() {
        for (std::size_t index = 0; index < unpairedAt_.size(); ++index) {
            if (const auto& port = unpairedAt_[index]; port && !entrances_.contains(*port)) {
                paired_.unpaired[index].sent.reset();
            }
        }
    }

private:
    using Entrance = std::tuple<std::uint32_t, std::uint16_t, Direction>;

    static Entrance entranceOf(const Viewpoint& point) {
        return std::tuple_cat(socketOf(&point), std::tuple(point.stream.key.direction));
    }

    void leaveUnpaired(const Points& points) {
        const auto earlier = std::ranges::find(points, 0, &Viewpoint::file);
        const Viewpoint& point = earlier != points.end() ? **earlier : *points[0];
        paired_.unpaired.push_back({fullName(point.stream), std::ssize(point.frames),
                                    point.file == 0 ? trackOf(point) : nullptr});
        unpairedAt_.push_back(files_[1] == nullptr ? std::optional(entranceOf(point))
                                                   : std::nullopt);
    }

    std::shared_ptr<const TrackReader> trackOf(const Viewpoint& point) const {
        constexpr std::size_t enoughToTell = 4 * chunkRows;
        const auto track = std::make_shared<GrowingTrack>(
            describeStream(point.stream, portOf(point), paired_.span, fullName(point.stream)));
        SpillList<SeenFrame>::Reader frames(point.frames);
        for (std::size_t row = 0; row < std::min(point.frames.size(), enoughToTell); ++row) {
            track->append({frames[row].time});
        }
        return track;
    }

    /// The same addresses on two VLANs are two streams, unless a tag was changed on the way.
    bool takeEachVlan(const Trail& trail, const Points& points) {
        std::map<decltype(Addresses::vlans), Points> byVlan;
        for (const Viewpoint* point : points) {
            byVlan[addressesOf(point).vlans].push_back(point);
        }
        if (byVlan.size() == 1 || std::erase_if(byVlan, [&](const auto& each) {
                                      return takeBusiest(trail, each.second);
                                  }) == 0) {
            return false;
        }
        for (const auto& each : byVlan) {
            leaveUnpaired(each.second);
        }
        return true;
    }

    bool takeBusiest(const Trail& trail, const Points& points) {
        const Viewpoint* one = points[0];
        const auto found = std::ranges::find_if(points, [&](const Viewpoint* each) {
            return files_[1] != nullptr
                       ? each->file != one->file
                       : socketOf(each) != socketOf(one) ||
                             each->stream.key.direction != one->stream.key.direction;
        });
        if (found == points.end()) {
            return false;
        }
        const Viewpoint* other = *found;
        if (one->file > other->file) {
            std::swap(one, other);
        }
        Pairs forward = match(trail, *one, *other, spans_, progress_);
        if (files_[1] == nullptr) {
            Pairs backward = match(trail, *other, *one, spans_, progress_);
            const Nanos there = medianDelay(forward);
            const Nanos back = medianDelay(backward);
            if (back >= 0 && (there < 0 || back < there)) {
                return keep(trail, *other, *one, std::move(backward));
            }
        }
        return keep(trail, *one, *other, std::move(forward));
    }

    void takeConversation(const Trail& trail, Points points) {
        const Viewpoint* client = clientAmong(points);
        // A reply that passed several ports is timed at the one where its request was.
        std::ranges::stable_partition(
            points, [&](const Viewpoint* each) { return socketOf(each) == socketOf(client); });
        std::vector speakers{speakerOf(client)};
        Points answered;
        for (const Viewpoint* point : points) {
            if (client->isReply || std::ranges::count(speakers, speakerOf(point)) > 0) {
                continue;
            }
            speakers.push_back(speakerOf(point));
            // One client may ask several hosts, each on its own or all as a group.
            const auto own = std::ranges::find_if(points, [&](const Viewpoint* each) {
                return speakerOf(each) == speakerOf(client) &&
                       addressesOf(each).destinationIp == addressesOf(point).sourceIp &&
                       addressesOf(client).destinationIp != addressesOf(point).sourceIp;
            });
            const Viewpoint& asker = own != points.end() ? **own : *client;
            if (keep(trail, asker, *point, match(trail, asker, *point, spans_, progress_))) {
                answered.push_back(&asker);
            }
        }
        for (const Viewpoint* point : points) {
            const auto isSame = [&](const Viewpoint* each) {
                return addressesOf(each).destinationIp == addressesOf(point).destinationIp;
            };
            if (!client->isReply && speakerOf(point) == speakerOf(client) &&
                std::ranges::none_of(answered, isSame)) {
                answered.push_back(point);
                paired_.unanswered.push_back(
                    {fullName(point->stream), std::ssize(point->frames), trackOf(*point)});
            }
        }
    }

    const Port& portOf(const Viewpoint& point) const {
        return files_.at(static_cast<std::size_t>(point.file))->ports().at(point.stream.key.port);
    }

    std::string placeOf(const Viewpoint& point) const {
        constexpr std::array directions{"", " in", " out"};
        return fmt::format("{}{}", point.stream.key.interface(portOf(point).number),
                           directions.at(static_cast<std::size_t>(point.stream.key.direction)));
    }

    bool keep(const Trail& trail, const Viewpoint& first, const Viewpoint& second, Pairs pairs) {
        if (pairs.pairs.empty()) {
            return false;
        }
        pairs.roundTrip = trail.isConversation;
        pairs.name = fullName((trail.isConversation ? second : first).stream);
        if (!trail.isConversation && files_[1] == nullptr) {
            pairs.name += fmt::format(", from port {} to {}", placeOf(first), placeOf(second));
        }
        pairs.interface = first.stream.key.interface(portOf(first).number);
        pairs.sent = trackOf(first);
        pairs.lastSent = first.frames.back().time;
        if (!trail.isConversation) {
            entrances_.insert(entranceOf(first));
        }
        paired_.streams.push_back(std::move(pairs));
        return true;
    }

    std::array<CaptureFiles*, 2> files_;
    std::array<Extent, 2> spans_;
    Paired& paired_;
    const Progress& progress_;
    std::set<Entrance> entrances_;
    /// For each unpaired stream of a single capture.
    std::vector<std::optional<Entrance>> unpairedAt_;
};

} // namespace

Paired pairFrames(CaptureFiles& earlier, CaptureFiles* later, const CaptureOptions& options,
                  const Progress& progress) {
    const std::array files{&earlier, later};
    const std::size_t count = later != nullptr ? 2 : 1;
    SeenFrameLog log(options.counter, later == nullptr);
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
        paired.timestamps +=
            notes.timestamps != paired.timestamps ? ", and later " + notes.timestamps : "";
        paired.timestampSource =
            notes.timestampSource == paired.timestampSource ? notes.timestampSource : std::nullopt;
        paired.drops =
            notes.drops ? std::optional(*notes.drops + paired.drops.value_or(0)) : paired.drops;
        for (Notice notice : notes.notices) {
            notice.text.insert(0, "In the later capture: ");
            paired.notices.push_back(std::move(notice));
        }
    }
    if (log.leftOut() > 0) {
        paired.notices.push_back(
            doubt("too_many_streams",
                  fmt::format("Left out {} of streams past the limit. Use a filter to reach them.",
                              formatCount(log.leftOut(), "frame"))));
    }
    Pairer pairer(files, spans, paired, progress);
    for (std::size_t index = 0; index < log.trails().size(); ++index) {
        progress.part(0.6, 1).report(index, log.trails().size());
        pairer.take(log.trails()[index]);
        log.trails()[index] = {};
    }
    pairer.finish();
    return paired;
}

} // namespace takt
