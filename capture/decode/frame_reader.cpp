#include "capture/decode/frame_reader.h"

#include "capture/decode/link_layer.h"
#include "capture/decode/packet.h"
#include "capture/taps/known_trailers.h"
#include "core/model/text.h"
#include "core/model/tracks/track.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

constexpr std::int64_t recordsBetweenReports = 32768;
constexpr std::size_t fewRecords = 64;
constexpr std::size_t mostRecordsAhead = 100'000;
constexpr std::size_t mostBytesAhead = std::size_t{64} << 20;
/// Past this, ns cannot pass for seconds and ns.
constexpr Nanos timeAhead = 5 * nanosPerSecond;

// In the order of Timestamp.
constexpr std::array timestampNames{"each record's own time",
                                    "the ERF record's time",
                                    "the tap's time for each full frame",
                                    "the netANALYZER's time",
                                    "the ET2000's trailer",
                                    "the Metamako or Arista trailer",
                                    "a trailer",
                                    "the time in ProfiShark's live prefix",
                                    "the host's time for each record of ProfiShark's live mode"};

} // namespace

FrameReader::FrameReader(FrameSource& source, std::optional<Filter> filter,
                         std::optional<Trailer> trailer)
    : source_(source), filter_(std::move(filter)), trailer_(trailer) {}

void FrameReader::searchForTimestamps() {
    std::size_t bytes = 0;
    const auto readOne = [&] {
        Frame record;
        if (!source_.next(record)) {
            return false;
        }
        bytes += record.bytes.size();
        record.bytes = copies_.emplace_back(record.bytes.begin(), record.bytes.end());
        ahead_.push_back(record);
        if (record.linkType == ethernetLink && unwrapEthernet(record)) {
            firstFrames_.push_back(record);
        }
        return true;
    };
    while (ahead_.size() < fewRecords && readOne()) {
    }
    bool known = false;
    for (Frame frame : ahead_) {
        if (!unwrapEthernet(frame)) {
            continue;
        }
        Learnt& port = portOf(frame);
        port.prefixed = port.prefixed || frame.timestamp == Timestamp::liveHost;
        if (frame.linkType == ethernetLink && takeOffEt2000(frame)) {
            known = true;
        } else if (frame.linkType == ethernetLink && takeOffMetamako(frame, std::nullopt)) {
            known = true;
            port.metamako = frame.time;
        }
        port.fcs.learnFrom(frame);
    }
    trailerBytes_ = known ? std::nullopt : bytesAfterFcs(firstFrames_);
    const bool prefixed = std::ranges::any_of(ports_, &Learnt::prefixed);
    if (trailer_ || (!trailerBytes_ && !prefixed)) {
        return;
    }
    while (ahead_.size() < mostRecordsAhead && bytes < mostBytesAhead &&
           wrappingDifference(ahead_.back().time, ahead_.front().time) < timeAhead && readOne()) {
    }
    trailer_ = soleLayout(trailersIn(firstFrames_, trailerBytes_.value_or(0)));
    prefixClock_ = trailer_ ? std::nullopt : LivePrefixClock::of(ahead_);
}

FrameReader::Learnt& FrameReader::portOf(const Frame& frame) {
    if (frame.port >= ports_.size()) {
        ports_.resize(frame.port + std::size_t{1});
    }
    return ports_[frame.port];
}

bool FrameReader::nextRecord(Frame& frame) {
    if (replayed_ < ahead_.size()) {
        frame = ahead_[replayed_++];
        return true;
    }
    return source_.next(frame);
}

bool FrameReader::unwrap(Frame& frame) {
    const Preemption::Piece piece =
        frame.linkType == fullFrameLink ? preemption_.take(frame) : Preemption::Piece::notOne;
    if (piece != Preemption::Piece::notOne) {
        return piece == Preemption::Piece::completes;
    }
    const std::optional<std::uint64_t> count = prefixClock_ ? livePrefixTicks(frame) : std::nullopt;
    if (prefixClock_ && !count && portOf(frame).prefixed) {
        ++hostsOwn_;
        frame.time = missing;
        return false;
    }
    if (!unwrapEthernet(frame)) {
        const TapReport report = tapReportIn(frame);
        overflows_ += report == TapReport::overflow ? 1 : 0;
        if (report == TapReport::none) {
            ++undecoded_[frame.linkType];
        }
        return false;
    }
    if (count) {
        const Nanos recorded = std::exchange(frame.time, prefixClock_->timeOf(*count, frame.time));
        pace_.add(frame.time, recorded);
        frame.timestamp = Timestamp::livePrefix;
    }
    return true;
}

void FrameReader::takeOffTrailers(Frame& frame, Learnt& port) {
    const bool onTrial = port.trialsLeft > 0 && !frame.sliced();
    port.trialsLeft -= onTrial ? 1 : 0;
    if (frame.linkType == ethernetLink) {
        if (trailer_) {
            const Nanos recorded = std::exchange(frame.time, trailer_->timeIn(frame));
            pace_.add(frame.time, recorded);
            frame.timestamp = Timestamp::trailer;
        }
        if (const std::size_t length =
                std::max(trailerBytes_.value_or(0), trailer_ ? trailer_->offset : 0);
            length > 0) {
            frame.trim(0, frame.wireLength >= ethernetHeaderBytes + length ? length : 0);
        } else if (!takeOffEt2000(frame) && (onTrial || port.metamako) &&
                   takeOffMetamako(frame, port.metamako)) {
            port.metamako = frame.time;
        }
    }
    port.fcs.takeOff(frame);
    if (frame.port < plainPorts_.size()) {
        plainPorts_[frame.port] = port.trialsLeft == 0 && !port.metamako && port.fcs.isAbsent();
    }
}

bool FrameReader::accept(Frame& frame) {
    ++records_;
    otherRecords_ += frame.othersBefore;
    if (!unwrap(frame)) {
        span_.add(frame);
        return false;
    }
    frame.packet = records_ + otherRecords_;
    takeOffTrailers(frame, portOf(frame));
    span_.add(frame);
    tunnels_.takeOff(frame);
    if (frame.damaged) {
        ++damaged_;
    } else if (!filter_ || filter_->accepts(frame)) {
        ++accepted_;
        degraded_ += frame.degraded ? 1 : 0;
        untimed_ += frame.time == missing ? 1 : 0;
        ++timestamps_[static_cast<std::size_t>(frame.timestamp)];
        return true;
    } else if (accepted_ == 0 && dissect(frame).addresses.vlans[0] != 0) {
        refusedTagged_ = true;
    }
    return false;
}

/// How many, from the first, `accept` would pass as they are.
std::size_t FrameReader::acceptPlain(std::span<Frame> records) {
    if (filter_ || trailer_ || trailerBytes_ || prefixClock_) {
        return 0;
    }
    const auto isPlain = [ports = plainPorts_](const Frame& record) {
        return record.port < ports.size() && ports[record.port] &&
               record.linkType == ethernetLink && record.timestamp == Timestamp::record &&
               record.othersBefore == 0 && !record.damaged && !record.declaresFcs &&
               record.time != missing && !mayHaveEt2000(record.bytes) &&
               !mayHaveLivePrefix(record.bytes) && !mayBeGre(record.bytes);
    };
    const std::int64_t before = records_ + otherRecords_;
    std::int64_t packet = before;
    Extent times = span_.ofRecords;
    for (Frame& record : records) {
        if (!isPlain(record)) {
            break;
        }
        times = {std::min(times.min, record.time), std::max(times.max, record.time)};
        record.packet = ++packet;
    }
    const std::int64_t count = packet - before;
    span_.ofRecords = times;
    records_ += count;
    accepted_ += count;
    timestamps_[static_cast<std::size_t>(Timestamp::record)] += count;
    return static_cast<std::size_t>(count);
}

bool FrameReader::next(Frame& frame, const std::function<void()>& idle) {
    while (nextRecord(frame)) {
        if (records_ % recordsBetweenReports == 0) {
            idle();
        }
        if (accept(frame)) {
            return true;
        }
    }
    return false;
}

void FrameReader::forEach(const std::function<void(std::span<const Frame>)>& visit,
                          const std::function<void()>& idle) {
    const auto take = [&](std::span<Frame> records) {
        while (!records.empty()) {
            const std::size_t plain = acceptPlain(records);
            const std::span<Frame> these = records.first(std::max<std::size_t>(plain, 1));
            if (plain > 0 || accept(these[0])) {
                visit(these);
            }
            records = records.subspan(these.size());
        }
    };
    take(ahead_);
    // Few enough that the memory can fetch the next ones meanwhile.
    std::array<Frame, 16> records;
    std::int64_t reported = 0;
    while (const std::size_t count = source_.nextSome(records)) {
        take(std::span(records).first(count));
        if (records_ - reported >= recordsBetweenReports) {
            reported = records_;
            idle();
        }
    }
}

CaptureSpan FrameReader::span() const {
    CaptureSpan span = span_;
    span.extend(source_.silence());
    return span;
}

void FrameReader::explainDrops(CaptureNotes& notes) const {
    if (notes.drops > 0) {
        notes.notices.push_back(note(
            "capture_drops", fmt::format("The capture itself dropped {}, which may show as loss.",
                                         formatCount(*notes.drops, "frame"))));
    }
    if (overflows_ > 0) {
        // The tap does not say how many frames each cost.
        notes.drops = notes.drops.value_or(0) + overflows_;
        notes.notices.push_back(doubt(
            "capture_overflow",
            fmt::format("The capture itself dropped frames in {} of the netANALYZER's buffer, "
                        "which may show as loss or as pauses. Capture again with a filter in "
                        "the tap, or a larger buffer.",
                        formatCount(overflows_, "overflow"))));
    }
}

void FrameReader::explainTimestamps(CaptureNotes& notes) const {
    const auto usual =
        static_cast<std::size_t>(std::ranges::max_element(timestamps_) - timestamps_.begin());
    const auto timestamp = static_cast<Timestamp>(usual);
    notes.timestamps = timestampNames.at(usual) +
                       (timestamp == Timestamp::trailer ? ", read as " + trailer_->text() : "");
    if (isHardware(timestamp) || timestamp == Timestamp::liveHost) {
        notes.timestampSource =
            isHardware(timestamp) ? timestamp_sources::tap : timestamp_sources::host;
    }
    if (timestamps_[usual] < accepted_) {
        notes.notices.push_back(doubt(
            "mixed_timestamps",
            fmt::format("The timestamps are {}, but for {} that had another kind. Capture "
                        "whole frames, or filter the others out.",
                        notes.timestamps, formatCount(accepted_ - timestamps_[usual], "frame"))));
    }
    if (degraded_ > 0) {
        notes.notices.push_back(doubt(
            "degraded_timestamps",
            fmt::format("The tap marked the timestamps of {} as degraded. Check its clock and its "
                        "load, and capture again.",
                        formatCount(degraded_, "frame"))));
    }
    if ((trailer_ || prefixClock_) && !pace_.passes()) {
        notes.notices.push_back(doubt(
            "timestamps_off_pace",
            fmt::format(
                "The timestamps ({}) do not rise and keep pace with the records' own times, so "
                "they may be read wrongly. See 'takt preview'.",
                notes.timestamps)));
    } else if (trailerBytes_ && !trailer_) {
        notes.notices.push_back(
            note("unknown_trailer",
                 fmt::format("The frames have a trailer of {} bytes whose layout is not known, so "
                             "the records' own "
                             "times were used. See 'takt preview', and give --trailer.",
                             *trailerBytes_)));
    }
}

CaptureNotes FrameReader::notes() const {
    CaptureNotes notes{.frames = records_, .drops = source_.reportedDrops()};
    using Effect = Notice::Effect;
    const auto leftOut = [&](std::int64_t count, Notice::Effect effect, const char* code,
                             const std::string& which) {
        if (count > 0) {
            notes.notices.push_back({code, effect,
                                     fmt::format("Counted but did not measure {} {}.",
                                                 formatCount(count, "frame"), which)});
        }
    };
    for (const auto& [linkType, count] : undecoded_) {
        leftOut(count, Effect::note, "unknown_link",
                fmt::format("of {}: {}", linkTypeName(linkType), whyUndecoded(linkType)));
    }
    leftOut(untimed_, Effect::doubt, "untimed_frames",
            "with no usable time, which may hide a delay. Filter them out if they do not matter");
    leftOut(damaged_, Effect::note, "damaged_frames",
            "with a bad FCS or a receive error, which may show as loss");
    leftOut(preemption_.incomplete(), Effect::note, "damaged_frames",
            "whose preempted pieces are not all there");
    leftOut(hostsOwn_, Effect::note, "hosts_own_frames",
            "without ProfiShark's prefix, which the capturing computer sent by itself");
    explainDrops(notes);
    const std::optional<Notice> tunnels = tunnels_.notice();
    if (tunnels) {
        notes.notices.push_back(*tunnels);
    }
    if (filter_ && accepted_ == 0 && records_ > 0) {
        notes.notices.push_back(note(
            "empty_filter",
            fmt::format(
                "The filter matches no frame.{}{}",
                tunnels ? " It sees the frames inside a tunnel, and not the tunnel's own." : "",
                refusedTagged_
                    ? " Some have a VLAN tag, which a filter must name: 'udp or (vlan and udp)'."
                    : "")));
    }
    notes.span = span();
    explainTimestamps(notes);
    return notes;
}

} // namespace takt
