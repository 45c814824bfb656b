// What a capture's frames say, beyond their own times and counters.
#pragma once

#include "core/model/event.h"
#include "core/model/metric.h"
#include "core/model/recipe.h"

namespace takt {

/// The samples of one measurement, such as a node's response times.
struct DerivedSamples {
    /// `stream` is the track of the frames that gave them. For a period deviation, they are times
    /// of cycles on another clock.
    DerivedSamples(std::string name, Metric of, std::size_t stream);

    /// One that comes before the last is taken to come with it.
    void add(Nanos time, std::int64_t packet, Int128 value = 0);

    Metric metric;
    std::shared_ptr<GrowingTrack> track;
    Readings readings;
    Notices notices;
    Nanos latest = 0;
};

struct PtpPort {
    std::uint64_t clock = 0;
    std::uint16_t number = 0;

    auto operator<=>(const PtpPort&) const = default;
    /// "001b21fffe123456-1"
    std::string text() const;
};

struct PtpMessage {
    enum class Type : std::uint8_t {
        sync = 0,
        delayRequest = 1,
        peerRequest = 2,
        peerResponse = 3,
        followUp = 8,
        delayResponse = 9,
        peerFollowUp = 10,
        announce = 11
    };

    Nanos time = 0;
    std::int64_t packet = 0;
    std::size_t track = 0;
    PtpPort source;
    /// In an answer; in Announce, the grandmaster.
    PtpPort other;
    /// Its own timestamp, or `missing` if that is zero or impossible.
    Nanos timestamp = missing;
    /// In 2^-16 ns.
    std::int64_t correction = 0;
    /// Tells apart a port's unicast peers.
    std::uint64_t destination = 0;
    std::uint16_t sequence = 0;
    std::uint8_t domain = 0;
    Type type = Type::sync;
    bool gptp = false;
    bool twoStep = false;
};

struct Findings {
    std::vector<DerivedSamples> samples;
    SpillList<Reported> reports;
    SpillList<PtpMessage> ptp;
};

} // namespace takt
