#include "app/cli/json_output.h"

#include "core/analysis/frame_account.h"
#include "core/model/json.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

void print(const Json& json) {
    fmt::print("{}\n", jsonText(json, 2));
}

Json measurementJson(const Measurement& measurement) {
    Json json{{"name", measurement.name},
              {"metric", metricKey(measurement.metric)},
              {"interface", orNull(measurement.interface)},
              {"protocol", orNull(measurement.protocol)}};
    json.update(toJson(measurement.summary));
    // Not an empty list, which would say that they were looked for.
    json["patterns"] = nullptr;
    return json;
}

Json runHeadJson(const Run& run) {
    return {{"id", run.id ? Json(number(*run.id)) : Json()},
            {"name", run.name},
            {"state", stateKey(run.state)},
            {"origin", originKey(run.origin)},
            {"created", run.id ? Json(formatDate(run.created)) : Json()},
            {"source", run.source},
            {"tags", run.tags},
            {"frames", orNull(run.frames)},
            {"stamp_source", orNull(stampSourceOf(run))},
            {"host_stamped", stampSourceOf(run) ? Json(isHostStamped(run)) : Json()}};
}

Json streamsJson(const Run& run) {
    const auto statistics = [](const Statistics& each) {
        return toJson(Summary{.statistics = each})["stats_ns"];
    };
    Json streams = Json::array();
    for (const FrameAccount& account : frameAccounts(run)) {
        Json stages;
        for (const char* key : {"wakeup", "system_call", "qdisc", "driver", "wire"}) {
            stages[key] = nullptr;
        }
        for (const FrameAccount::Stage& stage : account.stages) {
            stages[stage.key] = statistics(stage.statistics);
        }
        streams.push_back(
            {{"name", account.name},
             {"id", fmt::format("{:016x}", account.stream)},
             {"stamp_source", account.stampSource},
             {"fates", toJson(Summary{.fates = account.fates})["fates"]},
             {"launch_error_ns", account.launchError ? statistics(*account.launchError) : Json()},
             {"stages_ns", stages}});
    }
    return streams;
}

Json runListJson(std::span<const Run> runs) {
    Json list = Json::array();
    for (const Run& run : runs) {
        Json& json = list.emplace_back(runHeadJson(run));
        json["warnings"] = allWarnings(run);
        json["measurement"] =
            run.measurements.empty() ? Json() : measurementJson(run.measurements[0]);
    }
    return list;
}

Json marginJson(const MarginAdvice& advice) {
    const auto trialJson = [](const MarginTrial& trial) {
        return Json{{"margin_ns", trial.margin},
                    {"delta_ns", trial.delta},
                    {"frames", trial.frames},
                    {"dropped_late", trial.late},
                    {"dropped_expired", trial.expired}};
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

void printRunJson(const Run& run, std::span<const OtherStream> otherStreams) {
    Json json = runHeadJson(run);
    json["setup"] = run.setup;
    json["warnings"] = allWarnings(run);
    Json measurements = Json::array();
    for (const Measurement& measurement : run.measurements) {
        measurements.push_back(measurementJson(measurement));
    }
    json["measurements"] = std::move(measurements);
    json["streams"] = streamsJson(run);
    Json others = Json::array();
    for (const OtherStream& stream : otherStreams) {
        others.push_back(
            {{"name", stream.name}, {"interface", stream.interface}, {"frames", stream.frames}});
    }
    json["other_streams"] = std::move(others);
    print(json);
}

void printRunListJson(std::span<const Run> runs) {
    print({{"runs", runListJson(runs)}});
}

void printOutcomeJson(const lab::Outcome& outcome, const MarginAdvice* advice) {
    print({{"runs", runListJson(outcome.runs)},
           {"problems", outcome.problems},
           {"stopped", outcome.stopped},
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

void printAttachmentJson(const Attachment& attachment) {
    print({{"runs", runListJson(attachment.runs)},
           {"without_frames", runListJson(attachment.withoutFrames)},
           {"warnings", attachment.warnings}});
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

void printComparisonJson(std::span<const Picked> runs, const std::optional<std::string>& file) {
    Json list = Json::array();
    for (const Picked& picked : runs) {
        list.emplace_back(runHeadJson(picked.run))["measurement"] =
            measurementJson(picked.measurement());
    }
    Json json{{"runs", list}, {"notes", comparisonNotes(runs)}, {"warnings", warningsAbout(runs)}};
    if (file) {
        json["file"] = *file;
    }
    print(json);
}

} // namespace takt::cli
