#include "core/network/ptp/exchanges.h"

#include "core/model/spill/spill_sort.h"

#include <cmath>
#include <deque>

namespace takt::ptp {
namespace {

using Type = PtpMessage::Type;

/// 146 years, so that any two offsets subtract.
constexpr Nanos latestTime = Nanos{1} << 62;
constexpr std::size_t mostOpenKeys = 4096;

double correctionNs(const PtpMessage& message) {
    // The largest value says that it is too large to tell.
    return message.correction == INT64_MAX
               ? 0
               : std::ldexp(static_cast<double>(message.correction), -16);
}

/// The few latest messages that wait for another with the same number.
class Waiting {
public:
    /// Returns the one that has waited too long, if any.
    std::optional<PtpMessage> add(const PtpMessage& message) {
        constexpr std::size_t most = 4;
        messages_.push_back(message);
        return messages_.size() > most ? take(messages_.begin()) : std::nullopt;
    }
    std::optional<PtpMessage> take(Type type, std::uint16_t sequence) {
        return take(std::ranges::find_if(messages_, [&](const PtpMessage& each) {
            return each.type == type && each.sequence == sequence;
        }));
    }
    const std::deque<PtpMessage>& all() const { return messages_; }

private:
    std::optional<PtpMessage> take(const std::deque<PtpMessage>::iterator& place) {
        if (place == messages_.end()) {
            return std::nullopt;
        }
        const PtpMessage message = *place;
        messages_.erase(place);
        return message;
    }

    std::deque<PtpMessage> messages_;
};

class Assembler {
public:
    Assembler(const Tracks& tracks, SpillList<Reported>& reports)
        : tracks_(tracks), reports_(reports) {}

    void add(const PtpMessage& message) {
        if (message.track >= tracks_.size() || message.time >= latestTime ||
            message.timestamp >= latestTime) {
            return;
        }
        if (syncs_.size() + responses_.size() + requests_.size() + masters_.size() > mostOpenKeys) {
            made_.tooMany = true;
            return;
        }
        switch (message.type) {
        case Type::sync:
        case Type::followUp:
            addSyncPart(message);
            break;
        case Type::delayRequest:
        case Type::peerRequest:
            addRequest(message);
            break;
        case Type::peerResponse:
        case Type::peerFollowUp:
            addResponsePart(message);
            break;
        case Type::delayResponse:
            addDelayResponse(message);
            break;
        case Type::announce:
            addAnnounce(message);
            break;
        }
    }

    Exchanges finish() {
        for (const auto& [key, waiting] : syncs_) {
            for (const PtpMessage& each : waiting.all()) {
                // The capture may have ended before the last one's.
                if (each.type == Type::sync && each.packet != latestSync_[each.track]) {
                    unfollowed_.add(each);
                }
            }
        }
        for (const PtpMessage each : unfollowed_) {
            if (made_.syncs.contains(each.track)) {
                report(EventKind::missingFollowUp, each, missing, each.sequence);
            } else if (std::ranges::count(made_.withoutFollowUps, each.track) == 0 &&
                       made_.withoutFollowUps.size() < mostSeries) {
                made_.withoutFollowUps.push_back(each.track);
            }
        }
        for (auto& [track, series] : made_.syncs) {
            sortBy(series.items, &Sync::time);
        }
        for (auto& [track, series] : made_.peers) {
            sortBy(series.items, &PeerExchange::answered);
        }
        for (auto& [track, series] : made_.delays) {
            sortBy(series.items, &DelayExchange::asked);
        }
        return std::move(made_);
    }

private:
    /// A domain, as one capture point sees it.
    using Domain = std::tuple<std::uint8_t, bool, int>;
    using Key = std::tuple<Domain, PtpPort, PtpPort, std::uint64_t>;

    /// Whose time a domain's Syncs have.
    struct Reign {
        PtpPort source;
        std::uint64_t grandmaster = 0;
        Nanos latestSync = 0;
        Nanos interval = 0;
    };

    int portOf(const PtpMessage& message) const {
        return tracks_[message.track]->info().stream->interface;
    }
    Domain domainOf(const PtpMessage& message) const {
        return {message.domain, message.gptp, portOf(message)};
    }
    Key keyOf(const PtpMessage& message) const {
        return {domainOf(message), message.source, message.other, message.destination};
    }

    void report(EventKind kind, const PtpMessage& at, std::int64_t before, std::int64_t after) {
        reports_.add(
            {kind, at.time, at.packet, static_cast<std::int64_t>(at.track), before, after});
    }

    template <typename Item>
    void keep(std::map<std::size_t, Series<Item>>& all, const PtpMessage& lead,
              std::size_t requestTrack, const Item& item) {
        if (all.size() == mostSeries && !all.contains(lead.track)) {
            made_.tooMany = true;
            return;
        }
        Series<Item>& series = all[lead.track];
        if (series.items.empty()) {
            series.first = lead;
            series.requestTrack = requestTrack;
        }
        series.items.add(item);
    }

    void addSyncPart(const PtpMessage& message) {
        const bool isSync = message.type == Type::sync;
        if (isSync) {
            latestSync_[message.track] = message.packet;
            followReign(message);
        }
        if (isSync && !message.twoStep) {
            addSync(message, message.timestamp, correctionNs(message));
            return;
        }
        Waiting& waiting = syncs_[keyOf(message)];
        if (const auto other =
                waiting.take(isSync ? Type::followUp : Type::sync, message.sequence)) {
            addSync(isSync ? message : *other, (isSync ? *other : message).timestamp,
                    correctionNs(message) + correctionNs(*other));
        } else if (const auto given = waiting.add(message); given && given->type == Type::sync) {
            unfollowed_.add(*given);
        }
    }

    void addSync(const PtpMessage& sync, Nanos sent, double correction) {
        if (sent != missing) {
            const Nanos whole = std::llround(correction);
            keep(made_.syncs, sync, 0,
                 Sync{sync.time, sync.packet, sent + whole - sync.time, whole});
        }
    }

    void addRequest(const PtpMessage& message) {
        // Several may answer one, and it may have been seen at several points.
        constexpr std::size_t mostKept = 8;
        std::deque<PtpMessage>& latest = requests_[{message.type, message.domain, message.source}];
        latest.push_front(message);
        latest.resize(std::min(latest.size(), mostKept));
    }

    /// The one on the answer's own port, or else on the tap's other one, or else the only one.
    std::optional<PtpMessage> requestOf(Type type, const PtpMessage& answer) {
        constexpr Nanos longestWait = 10 * nanosPerSecond;
        const auto found = requests_.find({type, answer.domain, answer.other});
        std::vector<PtpMessage> copies;
        if (found != requests_.end()) {
            std::ranges::copy_if(found->second, std::back_inserter(copies),
                                 [&](const PtpMessage& each) {
                                     return each.sequence == answer.sequence &&
                                            answer.time - each.time < longestWait;
                                 });
        }
        for (const int differentBits : {0, 1}) {
            const auto there = std::ranges::find_if(copies, [&](const PtpMessage& each) {
                return (portOf(each) ^ portOf(answer)) == differentBits;
            });
            if (there != copies.end()) {
                return *there;
            }
        }
        return copies.size() == 1 ? std::optional(copies[0]) : std::nullopt;
    }

    void addResponsePart(const PtpMessage& message) {
        const bool isResponse = message.type == Type::peerResponse;
        if (isResponse && !message.twoStep) {
            addPeerExchange(message, correctionNs(message), missing);
            return;
        }
        Waiting& waiting = responses_[keyOf(message)];
        const auto other =
            waiting.take(isResponse ? Type::peerFollowUp : Type::peerResponse, message.sequence);
        if (!other) {
            waiting.add(message);
            return;
        }
        const PtpMessage& response = isResponse ? message : *other;
        const PtpMessage& followUp = isResponse ? *other : message;
        // In gPTP the response's correction is the fraction of its own timestamp.
        const double corrections =
            correctionNs(followUp) + (response.gptp ? -1 : 1) * correctionNs(response);
        if (response.timestamp != missing && followUp.timestamp != missing) {
            addPeerExchange(
                response,
                static_cast<double>(followUp.timestamp - response.timestamp) + corrections,
                followUp.timestamp + (response.gptp ? std::llround(correctionNs(followUp)) : 0));
        } else if (response.timestamp == followUp.timestamp) {
            // 1588 lets the corrections carry all of it.
            addPeerExchange(response, corrections, missing);
        }
    }

    void addPeerExchange(const PtpMessage& response, double turnaround, Nanos sent) {
        if (const auto request = requestOf(Type::peerRequest, response)) {
            keep(made_.peers, response, request->track,
                 PeerExchange{request->time, response.time, response.packet, turnaround, sent});
        }
    }

    void addDelayResponse(const PtpMessage& response) {
        if (const auto request = requestOf(Type::delayRequest, response);
            request && response.timestamp != missing) {
            // What the request had gathered when the tap saw it lies before the tap, and is in the
            // response's correction too.
            keep(made_.delays, response, request->track,
                 DelayExchange{request->time, request->packet,
                               response.timestamp -
                                   std::llround(correctionNs(response) - correctionNs(*request))});
        }
    }

    void addAnnounce(const PtpMessage& message) {
        masters_[{domainOf(message), message.source}] = message.other.clock;
        if (const auto reign = reigns_.find(reignOf(message));
            reign != reigns_.end() && reign->second.source == message.source) {
            crown(reign->second, message, message.other.clock);
        }
    }

    /// The two ports of a tap are one link, on which the master may change sides.
    Domain reignOf(const PtpMessage& message) const {
        return {message.domain, message.gptp, portOf(message) / 2};
    }

    void followReign(const PtpMessage& sync) {
        const auto [place, isNew] =
            reigns_.try_emplace(reignOf(sync), Reign{sync.source, 0, sync.time});
        Reign& reign = place->second;
        const Nanos silence = sync.time - reign.latestSync;
        // While its last source goes on, this is a second master and no successor.
        if (reign.source != sync.source &&
            (reign.interval == 0 || 2 * silence < 3 * reign.interval)) {
            return;
        }
        reign.interval = reign.source == sync.source ? silence : reign.interval;
        reign.source = sync.source;
        reign.latestSync = sync.time;
        const auto announced = masters_.find({domainOf(sync), sync.source});
        if (announced != masters_.end()) {
            crown(reign, sync, announced->second);
        }
    }

    void crown(Reign& reign, const PtpMessage& at, std::uint64_t grandmaster) {
        if (const std::uint64_t before = std::exchange(reign.grandmaster, grandmaster);
            before != 0 && before != grandmaster) {
            report(EventKind::grandmaster, at, static_cast<std::int64_t>(before),
                   static_cast<std::int64_t>(grandmaster));
        }
    }

    const Tracks& tracks_;
    SpillList<Reported>& reports_;
    Exchanges made_;
    std::map<Key, Waiting> syncs_;
    std::map<Key, Waiting> responses_;
    std::map<std::tuple<Type, std::uint8_t, PtpPort>, std::deque<PtpMessage>> requests_;
    /// The grandmaster that each port announces.
    std::map<std::pair<Domain, PtpPort>, std::uint64_t> masters_;
    std::map<Domain, Reign> reigns_;
    /// Its packet, by track.
    std::map<std::size_t, std::int64_t> latestSync_;
    SpillList<PtpMessage> unfollowed_;
};

} // namespace

Exchanges exchangesOf(Findings& findings, const Tracks& tracks, const Progress& progress) {
    sortBy(findings.ptp, &PtpMessage::time, progress);
    Assembler assembler(tracks, findings.reports);
    for (const PtpMessage message : findings.ptp) {
        progress.throwIfCancelled();
        assembler.add(message);
    }
    return assembler.finish();
}

} // namespace takt::ptp
