#include "core/network/gates/gate_tally.h"

#include "core/model/spill/spill_sort.h"
#include "core/network/captured_frames.h"

#include <cmath>

namespace takt {
namespace {

void keepOnlyWorst(std::vector<GateFinding>& findings) {
    std::ranges::sort(findings, {}, [](const GateFinding& each) {
        return std::tuple(each.frame.outcome == GateOutcome::missedWindow, each.frame.margin,
                          each.frame.time);
    });
    findings.resize(std::min(findings.size(), GateCheck::mostWorst));
}

} // namespace

GateTally::GateTally(GateCheck& check) : check_(check), shaped_(check.classes.size()) {
    check.counts = {};
    check.framesWithoutTime = 0;
    check.findings = {};
    check.worst.clear();
    for (GateClass& each : check.classes) {
        each.counts = {};
        each.leastMargin = each.leastCreditMargin = std::nullopt;
        each.folded.assign(GateClass::foldedBins, {});
    }
}

void GateTally::addShaper(const GateSchedule::Shaper& shaper, Nanos resolution) {
    const auto place = static_cast<std::size_t>(shaper.trafficClass.value());
    shaped_.at(place).emplace(Shaped{shaper, resolution});
    check_.classes[place].idleSlopeKbit = shaper.idleSlopeKbit;
}

void GateTally::keep(GateFinding finding) {
    finding.frame.time -= check_.start;
    check_.findings.add(finding);
    check_.worst.push_back(finding);
    if (check_.worst.size() == 2 * GateCheck::mostWorst) {
        keepOnlyWorst(check_.worst);
    }
}

void GateTally::add(std::span<const GatedFrame> frames, std::size_t track,
                    std::optional<std::size_t> place) {
    const double binsPerNs = GateClass::foldedBins / static_cast<double>(check_.cycle + 1);
    for (const GatedFrame& frame : frames) {
        const std::size_t at = place.value_or(frame.trafficClass);
        GateClass& own = check_.classes[at];
        countInto(own.counts, frame.outcome);
        if (frame.outcome >= GateOutcome::missedWindow && !check_.proposed) [[unlikely]] {
            GateFinding finding{frame, track};
            finding.frame.trafficClass = static_cast<std::uint8_t>(own.number);
            keep(finding);
        } else if (frame.outcome == GateOutcome::unplaced) {
            ++check_.framesWithoutTime;
        } else {
            const auto bin =
                static_cast<std::int64_t>(static_cast<double>(frame.phase) * binsPerNs);
            own.folded[static_cast<std::size_t>(bin)].add(
                {frame.phase, frame.phase + frame.duration});
        }
        if (frame.outcome == GateOutcome::missedWindow || frame.time == missing) {
            continue;
        }
        if (frame.margin != missing && (!own.leastMargin || frame.margin < *own.leastMargin)) {
            own.leastMargin = frame.margin;
        }
        if (shaped_[at]) {
            shaped_[at]->frames.add({frame, track});
        }
    }
}

/// A capture does not show the queue, so this follows the most credit that there can have been.
void GateTally::checkCredit(GateClass& own, Shaped& shaped, const Progress& progress) {
    // The capture's clock may be so much slower than the shaper's.
    constexpr double clockSlack = 1.0002;
    // Credit rises only while the gate is open, and so much the faster.
    const double gated = static_cast<double>(check_.cycle) /
                         static_cast<double>(std::max<Nanos>(own.gate.openTime(), 1));
    const double bytesPerNs =
        static_cast<double>(shaped.shaper.idleSlopeKbit) / 8e6 * gated * clockSlack;
    const auto most = static_cast<double>(shaped.shaper.highCreditBytes);
    sortBy(
        shaped.frames, [](const GateFinding& each) { return each.frame.time; }, progress);
    double credit = most;
    std::optional<GatedFrame> before;
    for (GateFinding each : shaped.frames) {
        if (before) {
            credit =
                std::min(credit + bytesPerNs * static_cast<double>(each.frame.time - before->time) -
                             static_cast<double>(bytesOnWire(before->length)),
                         most);
        }
        before = each.frame;
        const auto margin = static_cast<Nanos>(std::clamp(credit / bytesPerNs, -0x1p60, 0x1p60));
        own.leastCreditMargin = std::min(own.leastCreditMargin.value_or(margin), margin);
        // A shaper rounds its credit to a byte, and each timestamp is off by up to its resolution.
        if (credit < -1 - 2 * bytesPerNs * static_cast<double>(shaped.resolution)) {
            each.frame.outcome = GateOutcome::credit;
            each.frame.margin = margin;
            countInto(own.counts, GateOutcome::credit);
            keep(each);
            // So that one fault stays one.
            credit = 0;
        }
    }
}

void GateTally::finish(const Progress& progress) {
    for (std::size_t at = 0; at < shaped_.size(); ++at) {
        if (shaped_[at]) {
            checkCredit(check_.classes[at], *shaped_[at], progress);
        }
        check_.counts.add(check_.classes[at].counts);
    }
    keepOnlyWorst(check_.worst);
    sortBy(
        check_.findings, [](const GateFinding& each) { return each.frame.time; }, progress);
}

} // namespace takt
