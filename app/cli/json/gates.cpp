#include "app/cli/json/parts.h"
#include "core/workbench/gate_views.h"
#include "core/workbench/stability_views.h"

namespace takt::cli {
namespace {

Json gateClassJson(const GateClass& own, const GateCheck& check) {
    const auto judged = [&](const auto& value) { return check.proposed ? Json() : Json(value); };
    return {{"class", own.number},
            {"priorities", own.priorities},
            {"windows_ns", own.gate.windows()},
            {"frames", own.counts.frames},
            {"violations", judged(own.counts.violations)},
            {"missed_windows", judged(orNull(check.missedWindowsIn(own.counts)))},
            {"uncertain", judged(own.counts.uncertain)},
            {"min_margin_ns", judged(orNull(own.leastMargin))},
            {"idleslope_kbit", orNull(own.idleSlopeKbit)},
            {"min_credit_margin_ns", orNull(own.leastCreditMargin)}};
}

} // namespace

void printGatesJson(const GateCheck& check) {
    const auto judged = [&](const auto& value) { return check.proposed ? Json() : Json(value); };
    const bool hasCycle = check.hasGates && !check.classes.empty();
    Json json{{"verdict", judged(resultKey(check.result()))},
              {"proposed", check.proposed},
              {"clock", gateClockKey(check.clock)},
              {"cycle_ns", hasCycle ? Json(check.cycle) : Json()},
              {"uncertainty_ns", hasCycle ? judged(check.uncertainty) : Json()},
              {"fitted_ppm", orNull(check.ppm)},
              {"rate_bits_per_second", orNull(check.linkRate)},
              {"frames", check.counts.frames},
              {"frames_left_out", check.framesLeftOut},
              {"violations", judged(check.counts.violations)},
              {"missed_windows", judged(orNull(check.missedWindowsIn(check.counts)))},
              {"uncertain", judged(check.counts.uncertain)},
              {"notices", toJson(check.notices)},
              {"warnings", textsOf(check.notices)},
              {"proposed_entries", check.proposed && hasCycle && check.linkRate
                                       ? Json(proposedEntries(check))
                                       : Json()},
              {"classes", Json::array()},
              {"worst", Json::array()}};
    for (const GateClass& own : check.classes) {
        json["classes"].push_back(gateClassJson(own, check));
    }
    for (const auto& [frame, track] : check.worst) {
        json["worst"].push_back({{"packet", frame.packet != missing ? Json(frame.packet) : Json()},
                                 {"kind", outcomeKey(frame.outcome)},
                                 {"margin_ns", frame.margin},
                                 {"class", frame.trafficClass},
                                 {"time_ns", frame.time},
                                 {"stream", check.names.at(track)}});
    }
    print(json);
}

void printStabilityJson(const Measurement& measurement, const Stability& stability) {
    Json points = Json::array();
    for (const Stability::Point& each : stability.points) {
        points.push_back({{"steps", each.steps},
                          {"tau_ns", static_cast<double>(each.steps) * stability.stepNs},
                          {"mtie_ns", each.mtieNs},
                          {"tdev_ns", orNull(each.tdevNs)}});
    }
    print({{"name", measurement.name},
           {"step_ns", stability.stepNs},
           {"stretches", stability.stretches},
           {"notes", stabilityNotes(measurement, stability)},
           {"points", points}});
}

} // namespace takt::cli
