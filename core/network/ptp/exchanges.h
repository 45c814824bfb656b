// PTP's messages, put together into what a port would compute with.
#pragma once

#include "core/model/findings.h"
#include "core/model/progress.h"

#include <map>

namespace takt::ptp {

/// A Sync with its Follow_Up.
struct Sync {
    Nanos time = 0;
    std::int64_t packet = 0;
    /// The master's time with its corrections, less the capture's.
    Nanos offset = 0;
    Nanos correction = 0;
};

/// A peer delay request with its answers.
struct PeerExchange {
    /// In the capture.
    Nanos asked = 0;
    Nanos answered = 0;
    std::int64_t packet = 0;
    /// On the responder's clock. One that answers in one step does not say when it sent.
    double turnaroundNs = 0;
    Nanos sent = missing;
};

/// A Delay_Req with its Delay_Resp.
struct DelayExchange {
    Nanos asked = 0;
    std::int64_t packet = 0;
    /// On the master's clock, less the correction.
    Nanos received = 0;
};

/// Of one stream of Sync or of answers, in time order.
template <typename Item>
struct Series {
    /// Its first message. The request's track is that of the first request.
    PtpMessage first;
    std::size_t requestTrack = 0;
    SpillList<Item> items;
};

/// Each by the track of its stream.
struct Exchanges {
    std::map<std::size_t, Series<Sync>> syncs;
    std::map<std::size_t, Series<PeerExchange>> peers;
    std::map<std::size_t, Series<DelayExchange>> delays;
    /// Those of two-step Syncs that never have a Follow_Up.
    std::vector<std::size_t> withoutFollowUps;
    bool tooMany = false;
};

inline constexpr std::size_t mostSeries = 256;

/// Adds to the reports each missing Follow_Up and change of grandmaster.
Exchanges exchangesOf(Findings& findings, const Tracks& tracks, const Progress& progress);

} // namespace takt::ptp
