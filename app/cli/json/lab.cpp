#include "app/cli/json/parts.h"

namespace takt::cli {
namespace {

Json marginJson(const MarginAdvice& advice) {
    const auto trialJson = [](const MarginTrial& trial) {
        return Json{{"margin_ns", trial.margin},
                    {"delta_ns", trial.delta},
                    {"frames", trial.frames},
                    {"dropped_late", trial.late},
                    {"dropped_expired", trial.expired},
                    {"worst_launch_error_ns", orNull(trial.worstLaunch)},
                    {"left_late", trial.worstLaunch ? Json(trial.leftLate) : Json()}};
    };
    Json trials = Json::array();
    for (const MarginTrial& trial : advice.trials) {
        trials.push_back(trialJson(trial));
    }
    return {{"worst_wakeup_ns", orNull(advice.worstWakeUp)},
            {"wakeups", advice.wakeUps},
            {"safe", advice.safe ? trialJson(*advice.safe) : Json()},
            {"frames_behind", advice.safe ? Json(advice.framesBehind) : Json()},
            {"trials", trials},
            {"notes", advice.words}};
}

} // namespace

void printOutcomeJson(const lab::Outcome& outcome, const MarginAdvice* advice) {
    const std::optional<Grid> grid = campaignGrid(outcome.all());
    print({{"runs", runListJson(outcome.runs)},
           {"kept", runListJson(outcome.kept)},
           {"problems", outcome.problems},
           {"stopped", outcome.stopped},
           {"grid", grid ? gridJson(*grid) : Json()},
           {"margin", advice != nullptr ? marginJson(*advice) : Json()}});
}

void printRehearsalsJson(std::span<const lab::Rehearsal> rehearsals) {
    Json list = Json::array();
    for (const lab::Rehearsal& each : rehearsals) {
        list.push_back({{"run", each.run},
                        {"device", each.device},
                        {"changes", each.changes},
                        {"undo", each.undo}});
    }
    print({{"runs", Json::array()}, {"commands", list}});
}

void printFindingsJson(const std::vector<lab::Finding>& findings) {
    Json list = Json::array();
    for (const lab::Finding& each : findings) {
        list.push_back({{"subject", each.subject},
                        {"check", each.check},
                        {"level", levelKey(each.level)},
                        {"title", each.title},
                        {"evidence", each.evidence},
                        {"fix", each.fix.empty() ? Json() : Json(each.fix)}});
    }
    print({{"fit", isFit(findings)}, {"findings", list}});
}

void printRestoredJson(const std::map<std::string, int>& stepsByDevice) {
    print({{"undone", stepsByDevice}});
}

void printMarginJson(const MarginAdvice& advice) {
    print(marginJson(advice));
}

} // namespace takt::cli
