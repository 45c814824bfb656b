// A capture as a whole. docs/network.md defines what is in it.
#pragma once

#include "core/model/event.h"
#include "core/model/progress.h"
#include "core/model/run.h"
#include "core/network/captured_frames.h"

namespace takt {

struct NetworkStream {
    std::string name;
    std::string protocol;
    std::size_t track = 0;
    std::optional<std::size_t> measurement;
    Role role = Role::service;
    /// It is a service or a small part of the traffic, and is shown only if it is asked for.
    bool folded = true;
    int interface = 0;
    std::int64_t frames = 0;
    /// If it was measured.
    std::optional<double> periodNs;
    /// These are looked up only for a stream that is measured or is not folded.
    std::optional<CapturedFrame> first;
    std::optional<CapturedFrame> last;

    /// Its period, or else the mean time between its frames; 0 if neither is known.
    double intervalNs() const;
};

struct Event {
    EventKind kind = EventKind::start;
    /// Since the capture's first frame: that of a stream's last frame for a stop, and else of the
    /// first frame at or after the event.
    Nanos time = 0;
    std::optional<std::int64_t> packet;
    /// An index into the network's streams. Empty for the load, and in a log.
    std::optional<std::size_t> stream;
    /// The frames that were lost or overtaken, or the cycles of a gap.
    std::int64_t count = 0;
    /// Since the stream's frame before.
    Nanos interval = 0;
    /// The load, in bit/s.
    double before = 0;
    double after = 0;
    /// If a protocol or a daemon reported it.
    std::optional<Reported> report;
};

struct Network {
    /// The time of the capture's first frame, and from that to its last.
    Nanos start = 0;
    Nanos length = 0;
    /// The main one first, then the cyclic ones in their order in the cycle. The folded come last.
    std::vector<NetworkStream> streams;
    /// In time order.
    std::vector<Event> events;
    /// Where there were too many, the smallest.
    std::int64_t eventsLeftOut = 0;
    /// From then on, there were more streams than are kept.
    std::optional<Nanos> incompleteFrom;
    /// The frames' lengths are known, and with them the load.
    bool hasLengths = false;
    /// It is a time daemon's log, which has events and no streams.
    bool isLog = false;

    /// The main stream's period, if it has one.
    std::optional<double> cycleNs() const {
        return streams.empty() ? std::nullopt : streams.front().periodNs;
    }
    /// The index of the stream that a measurement is of, or comes from.
    std::optional<std::size_t> streamOf(const Measurement& measurement) const;
};

/// It was read from a capture, or watched, and was not made by a plan or by pairing frames.
bool isOfCapture(const Run& run);

/// Whether it has any of these comma-separated texts, in any letter case.
bool nameHasAny(const std::string& name, std::string_view texts);

/// Empty unless the run's tracks are the streams of one capture, with times, or it is a daemon's
/// log.
std::optional<Network> networkOf(const Run& run, const Tracks& tracks,
                                 const Progress& progress = {});
/// The same without its events, and only of a capture.
std::optional<Network> streamsOfCapture(const Run& run, const Tracks& tracks,
                                        const Progress& progress = {});

} // namespace takt
