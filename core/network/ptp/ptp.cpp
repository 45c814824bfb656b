#include "core/network/ptp/ptp.h"

#include "core/analysis/samples/median.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/ptp/master_time.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace takt::ptp {
namespace {

/// No clock is further off than this, so a greater ratio comes from a step or a stray timestamp.
constexpr double mostRateOffset = 0.01;

Int128 wholeOf(double ns) {
    return std::llround(std::clamp(ns, -0x1p62, 0x1p62));
}

/// The responder's rate over the capture's, less 1. Empty in one step.
std::optional<double> rateOffset(const PeerExchange& before, const PeerExchange& after) {
    const Nanos elapsed = after.answered - before.answered;
    return before.sent != missing && after.sent != missing && elapsed > 0
               ? std::optional(static_cast<double>(Int128{after.sent} - before.sent - elapsed) /
                               static_cast<double>(elapsed))
               : std::nullopt;
}

/// The responder's clock less the capture's, midway through the exchange.
ClockMap::Point offsetOf(const PeerExchange& exchange) {
    const Nanos middle = exchange.asked + (exchange.answered - exchange.asked) / 2;
    const Int128 own = exchange.sent - wholeOf(exchange.turnaroundNs / 2);
    return {middle, static_cast<Nanos>(std::clamp<Int128>(own, 0, Int128{1} << 62)) - middle};
}

class Deriver {
public:
    Deriver(Findings& findings, const Tracks& tracks, const Progress& progress)
        : findings_(findings), tracks_(tracks), all_(exchangesOf(findings, tracks, progress)) {
        for (const auto& [track, series] : all_.syncs) {
            progress.throwIfCancelled();
            if (series.items.size() >= 2) {
                addTimeError(series, masters_.try_emplace(track, series.items).first->second);
            }
        }
        for (const auto& [track, series] : all_.peers) {
            addPeerDelay(series);
        }
        for (const auto& [track, series] : all_.delays) {
            addDelayToMaster(series);
        }
        for (const auto& [track, series] : all_.peers) {
            addClockDifference(series);
        }
        for (const auto& [track, series] : all_.syncs) {
            addResidenceAndRate(series);
        }
        for (const auto& [track, series] : all_.peers) {
            addRespondersRate(series);
        }
    }

    void explain(Notices& notices) const {
        for (const std::size_t track : all_.withoutFollowUps) {
            notices.push_back(note(
                "no_follow_up",
                tracks_[track]->info().name +
                    " is two-step, and the capture has no Follow_Up with a time for it, so its "
                    "master's time is not known. Capture PTP's general messages too, whole."));
        }
        if (all_.tooMany) {
            notices.push_back(doubt("too_many_clocks",
                                    fmt::format("Only the first {} of PTP's masters and responders "
                                                "are measured. Use a filter to reach the others.",
                                                mostSeries)));
        }
    }

    Tracks networkTimes() const {
        std::map<int, std::vector<std::size_t>> domains;
        for (const auto& [track, master] : masters_) {
            if (!master.points().empty()) {
                domains[all_.syncs.at(track).first.domain].push_back(track);
            }
        }
        Tracks tracks;
        for (auto& [domain, own] : domains) {
            std::ranges::stable_sort(own, std::greater(), [&](std::size_t track) {
                return masters_.at(track).points().size();
            });
            tracks.push_back(networkTimeOf(domain, own));
        }
        return tracks;
    }

private:
    /// The first of these masters, and before and after it those that took its place on its side.
    std::shared_ptr<const TrackReader> networkTimeOf(int domain,
                                                     std::span<const std::size_t> masters) const {
        Derived derived{.kind = Derived::Kind::networkTime, .stream = masters[0], .domain = domain};
        const PtpPort master = all_.syncs.at(masters[0]).first.source;
        for (const auto& [ends, delay] : delays_) {
            derived.masterDelay = ends.first == master ? delay : derived.masterDelay;
            derived.farDelay = ends.second == master ? delay : derived.farDelay;
        }
        std::map<Nanos, const SpillList<ClockMap::Point>*> reigns;
        for (const std::size_t track : masters) {
            const SpillList<ClockMap::Point>& points = masters_.at(track).points();
            const auto overlaps = [&](const auto& other) {
                return other.first <= points.back().time &&
                       points.front().time <= other.second->back().time;
            };
            if (sideOf(track) == sideOf(masters[0]) && std::ranges::none_of(reigns, overlaps)) {
                reigns[points.front().time] = &points;
                derived.uncertainty =
                    std::max(derived.uncertainty, masters_.at(track).uncertainty());
            }
        }
        const auto track = std::make_shared<GrowingTrack>(
            TrackInfo{.name = "network time",
                      .clock = "capture",
                      .columns = {std::string(columns::time), std::string(columns::value),
                                  std::string(columns::frame)},
                      .derived = derived});
        std::int64_t stretches = 0;
        for (const auto& [start, points] : reigns) {
            for (const ClockMap::Point point : *points) {
                track->append({point.time, point.offset, stretches + point.stretch});
            }
            stretches += points->back().stretch + 1;
        }
        return track;
    }

    const StreamInfo& streamOf(std::size_t track) const { return *tracks_[track]->info().stream; }
    std::pair<int, std::optional<bool>> sideOf(std::size_t track) const {
        return {streamOf(track).interface, streamOf(track).outbound};
    }

    DerivedSamples& add(Metric metric, std::string name, const PtpMessage& lead) {
        name += lead.domain != 0 ? fmt::format(", domain {}", lead.domain) : "";
        name += names_.contains(name)
                    ? fmt::format(", on interface {}", streamOf(lead.track).interface)
                    : "";
        name += names_.contains(name) ? fmt::format(" #{}", lead.track) : "";
        names_.insert(name);
        return findings_.samples.emplace_back(std::move(name), metric, lead.track);
    }
    void dropIfEmpty() {
        if (findings_.samples.back().track->rowCount() == 0) {
            findings_.samples.pop_back();
        }
    }

    void addTimeError(const Series<Sync>& series, const MasterTime& master) {
        DerivedSamples& errors =
            add(Metric::timeError, "Time error of " + series.first.source.text(), series.first);
        for (const Sync sync : series.items) {
            errors.add(sync.time, sync.packet, master.errorOf(sync));
        }
        errors.readings.slopePpm = master.slopePpm();
        if (!streamOf(series.first.track).tapTimestamped) {
            errors.notices.push_back(note(
                "timestamps_unknown", "If the capture has software timestamps, its PTP statistics "
                                      "measure the capturing host more than the network."));
        }
        for (const MasterTime::Step step : master.steps()) {
            findings_.reports.add({EventKind::clockStep, step.at.time, step.at.packet,
                                   static_cast<std::int64_t>(series.first.track), missing,
                                   static_cast<Nanos>(wholeOf(step.sizeNs))});
        }
        if (const auto steps = std::ssize(master.steps()); steps > 0) {
            errors.notices.push_back(doubt(
                "clock_step", fmt::format("The master's clock or the capture's made {}, the first "
                                          "of {}. The line is that of the longest stretch without "
                                          "one. To judge a stretch, leave out the rest.",
                                          formatCount(steps, "step"),
                                          formatDuration(master.steps().front().sizeNs))));
        }
    }

    void addPeerDelay(const Series<PeerExchange>& series) {
        const PtpMessage& lead = series.first;
        DerivedSamples& delays =
            add(Metric::pathDelay,
                fmt::format("Path delay to {}, asked by {}", lead.source.text(), lead.other.text()),
                lead);
        SpillList<PeerExchange>::Reader all(series.items);
        const std::size_t count = series.items.size();
        std::vector<double> some;
        double longestUnrated = 0;
        for (std::size_t at = 0; at < count; ++at) {
            std::vector<double> rates;
            for (std::size_t later = std::max<std::size_t>(at, 2) - 1;
                 later < std::min(at + 2, count); ++later) {
                if (const auto rate = rateOffset(all[later - 1], all[later]);
                    rate && std::abs(*rate) < mostRateOffset) {
                    rates.push_back(*rate);
                }
            }
            const PeerExchange own = all[at];
            const double rate = rates.empty() ? masterRateOf(lead) : medianOf(rates);
            if (rates.empty() && masterOf(lead) == nullptr) {
                longestUnrated = std::max(longestUnrated, own.turnaroundNs);
            }
            const double delay =
                (static_cast<double>(own.answered - own.asked) - own.turnaroundNs / (1 + rate)) / 2;
            delays.add(own.answered, own.packet, wholeOf(delay));
            some.resize(std::min<std::size_t>(some.size() + 1, 4096), delay);
        }
        delays_[{lead.source, lead.other}] = static_cast<Nanos>(wholeOf(medianOf(some)));
        if (longestUnrated > 0) {
            delays.notices.push_back(
                note("rate_unknown",
                     fmt::format("The responder does not tell its rate, which is taken for the "
                                 "capture's. Each 10 ppm between them is an error of up to {}.",
                                 formatDuration(longestUnrated * 5e-6))));
        }
    }

    /// 0 unless that port sends Sync too.
    double masterRateOf(const PtpMessage& of) const {
        const MasterTime* master = masterOf(of);
        return master != nullptr && std::abs(master->slopePpm()) < mostRateOffset * 1e6
                   ? master->slopePpm() / 1e6
                   : 0;
    }

    const MasterTime* masterOf(const PtpMessage& of) const {
        for (const auto& [track, master] : masters_) {
            if (const PtpMessage& sync = all_.syncs.at(track).first;
                sync.source == of.source && sync.domain == of.domain &&
                sideOf(track) == sideOf(of.track)) {
                return &master;
            }
        }
        return nullptr;
    }

    void addDelayToMaster(const Series<DelayExchange>& series) {
        const PtpMessage& lead = series.first;
        const auto passesTheTap = [&](const auto& each) {
            return sideOf(each.second.requestTrack) != sideOf(each.first);
        };
        const MasterTime* master = masterOf(lead);
        // A switch floods other slaves' requests, which then come from the master's side.
        if (master == nullptr || (sideOf(series.requestTrack) == sideOf(lead.track) &&
                                  std::ranges::any_of(all_.delays, passesTheTap))) {
            return;
        }
        DerivedSamples& delays = add(Metric::pathDelay,
                                     fmt::format("Path delay to the master {}, asked by {}",
                                                 lead.source.text(), lead.other.text()),
                                     lead);
        delays.notices.push_back(note("e2e_offset_unknown",
                                      "With end-to-end delay, a slave's own offset is not on the "
                                      "wire. Import its log for that."));
        const ClockMap clock = master->clockMap();
        std::vector<double> some;
        for (const DelayExchange each : series.items) {
            // A Sync that passed the tap then would have left the master at this time.
            if (const Nanos left = clock.converted(each.asked);
                left != missing && each.asked >= master->points().front().time &&
                each.asked <= master->points().back().time) {
                const double delay = static_cast<double>(Int128{each.received} - left) / 2;
                delays.add(each.asked, each.packet, wholeOf(delay));
                some.resize(std::min<std::size_t>(some.size() + 1, 4096), delay);
            }
        }
        if (!some.empty()) {
            delays_[{lead.source, lead.other}] = static_cast<Nanos>(wholeOf(medianOf(some)));
        }
        dropIfEmpty();
    }

    void addClockDifference(const Series<PeerExchange>& series) {
        const PtpMessage& lead = series.first;
        const auto other = std::ranges::find_if(all_.peers, [&](const auto& each) {
            const PtpMessage& its = each.second.first;
            return its.source == lead.other && its.other == lead.source &&
                   its.domain == lead.domain &&
                   streamOf(each.first).interface == streamOf(series.requestTrack).interface;
        });
        const auto rankOf = [&](const PtpMessage& each) {
            return std::pair(masterOf(each) != nullptr, each.source);
        };
        // Once for each link: the slave's less the master's.
        if (other == all_.peers.end() || rankOf(lead) >= rankOf(other->second.first)) {
            return;
        }
        SpillList<ClockMap::Point> points;
        for (const PeerExchange each : other->second.items) {
            if (each.sent != missing &&
                (points.empty() || offsetOf(each).time > points.back().time)) {
                points.add(offsetOf(each));
            }
        }
        if (points.size() < 2) {
            return;
        }
        const Extent known{points.front().time, points.back().time};
        const Nanos interval =
            std::max<Nanos>((known.max - known.min) / (std::ssize(points) - 1), 1);
        const ClockMap reference(std::move(points), interval);
        DerivedSamples& differences =
            add(Metric::clockDifference,
                fmt::format("Clock difference, {} minus {}", lead.source.text(), lead.other.text()),
                lead);
        differences.notices.push_back(
            note("steered_clocks_unknown",
                 "It is a sync error only if both ends timestamp with the clock that they steer. A "
                 "gPTP device may use one that runs free."));
        for (const PeerExchange each : series.items) {
            const ClockMap::Point own =
                each.sent != missing ? offsetOf(each) : ClockMap::Point{missing};
            if (const Nanos theirs = own.time >= known.min && own.time <= known.max
                                         ? reference.converted(own.time)
                                         : missing;
                theirs != missing) {
                differences.add(each.answered, each.packet, Int128{own.time} + own.offset - theirs);
            }
        }
        dropIfEmpty();
    }

    void addResidenceAndRate(const Series<Sync>& series) {
        const PtpMessage& lead = series.first;
        // Up to 1 ns is only the fraction of a timestamp.
        if (std::ranges::any_of(series.items,
                                [](const Sync& each) { return std::abs(each.correction) > 1; })) {
            DerivedSamples& times = add(Metric::residenceTime,
                                        "Residence time of Sync from " + lead.source.text(), lead);
            for (const Sync sync : series.items) {
                times.add(sync.time, sync.packet, sync.correction);
            }
        }
        DerivedSamples& rates =
            add(Metric::rateRatio,
                fmt::format("Rate ratio of {} by its Sync, as gain per second", lead.source.text()),
                lead);
        const MasterTime* master = masterOf(lead);
        SpillList<Sync>::Reader syncs(series.items);
        std::size_t place = 0;
        std::optional<ClockMap::Point> before;
        // A step or a stray Sync is in the time error, and is no rate.
        for (std::size_t at = 0; master != nullptr && at < master->points().size(); ++at) {
            const ClockMap::Point point = master->points().at(at);
            while (place + 1 < series.items.size() && syncs[place].time < point.time) {
                ++place;
            }
            if (before && before->stretch == point.stretch && point.time > before->time) {
                rates.add(point.time, syncs[place].packet,
                          wholeOf(1e9 * static_cast<double>(Int128{point.offset} - before->offset) /
                                  static_cast<double>(point.time - before->time)));
            }
            before = point;
        }
        dropIfEmpty();
    }

    void addRespondersRate(const Series<PeerExchange>& series) {
        const PtpMessage& lead = series.first;
        DerivedSamples& rates = add(
            Metric::rateRatio,
            fmt::format("Rate ratio of {} by its answers, as gain per second", lead.source.text()),
            lead);
        PeerExchange before = series.items.front();
        for (const PeerExchange each : series.items) {
            if (const std::optional<double> rate = rateOffset(std::exchange(before, each), each);
                rate && std::abs(*rate) < mostRateOffset) {
                rates.add(each.answered, each.packet, wholeOf(1e9 * *rate));
            }
        }
        dropIfEmpty();
    }

    Findings& findings_;
    const Tracks& tracks_;
    Exchanges all_;
    /// By the track of their Syncs.
    std::map<std::size_t, MasterTime> masters_;
    /// The usual one to each responder, as each requester's exchanges show it.
    std::map<std::pair<PtpPort, PtpPort>, Nanos> delays_;
    std::set<std::string> names_;
};

} // namespace
} // namespace takt::ptp

namespace takt {

Tracks followPtp(Findings& findings, const Tracks& streams, Notices& notices,
                 const Progress& progress) {
    const ptp::Deriver deriver(findings, streams, progress);
    deriver.explain(notices);
    return deriver.networkTimes();
}

} // namespace takt
