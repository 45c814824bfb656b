#include "app/cli/json_output.h"

#include "core/analysis/frame_account.h"
#include "core/analysis/verdict.h"
#include "core/model/json.h"
#include "core/model/units.h"
#include "core/tables/causes.h"
#include "core/tables/comparison.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/run_tags.h"
#include "core/tables/setup.h"
#include "core/tables/trust.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

void print(const Json& json) {
    fmt::print("{}\n", jsonText(json, 2));
}

Json measurementJson(const Run& run, const Measurement& measurement) {
    Json json{{"name", measurement.name},
              {"metric", metricKey(measurement.metric)},
              {"interface", orNull(measurement.interface)},
              {"protocol", orNull(measurement.protocol)}};
    json.update(toJson(measurement.summary));
    json["stage"] = measurement.recipe ? orNull(measurement.recipe->stage) : Json();
    for (std::size_t index = 0; index < json["patterns"].size(); ++index) {
        json["patterns"][index]["likely_cause"] =
            orNull(likelyCause(measurement.summary.patterns->at(index), run, measurement));
    }
    return json;
}

Json respondersJson(const Run& run) {
    const std::optional<RoundTripAccount> account = roundTripAccount(run);
    if (!account || !account->group) {
        return {};
    }
    Json silent = Json::array();
    for (const std::size_t index : account->responders) {
        if (const Summary& summary = run.measurements[index].summary;
            summary.statistics.count == 0) {
            silent.push_back(*summary.responder);
        }
    }
    return {{"answered", std::ssize(account->responders) + account->unheard - account->silent},
            {"silent", account->silent},
            {"silent_addresses", silent}};
}

Json verdictJson(const Run& run) {
    const std::optional<Verdict> verdict = verdictOf(run);
    if (!verdict) {
        return {};
    }
    Json checks = Json::array();
    for (const Verdict::Check& check : verdict->checks) {
        checks.push_back({{"limit", check.limit},
                          {"measurement", check.measurement},
                          {"result", resultKey(check.result)},
                          {"value", orNull(check.value)},
                          {"bound", orNull(check.bound)}});
    }
    return {{"result", resultKey(verdict->result)},
            {"reasons", verdict->reasons()},
            {"checks", checks},
            {"warnings", verdict->warnings}};
}

Json spikesJson(std::span<const Spike> spikes) {
    Json list = Json::array();
    for (const Spike& spike : spikes) {
        Json& json = list.emplace_back(toJson(spike));
        json["stream"] = fmt::format("{:016x}", spike.stream);
        json["words"] = spikeWords(spike);
        json["culprits"] = Json::array();
        for (const Culprit& each : culpritsOf(spike)) {
            json["culprits"].push_back(
                {{"kind", each.kind}, {"name", each.name}, {"time_ns", each.time}});
        }
    }
    return list;
}

Json runHeadJson(const Run& run) {
    return {{"id", run.id ? Json(number(*run.id)) : Json()},
            {"name", run.name},
            {"state", stateKey(run.state)},
            {"origin", originKey(run.origin)},
            {"created", run.id ? Json(formatDate(run.created)) : Json()},
            {"source", run.source},
            {"tags", run.tags},
            {"notes", run.notes},
            {"frames", orNull(run.frames)},
            {"stamp_source", orNull(stampSourceOf(run))},
            {"host_stamped", stampSourceOf(run) ? Json(isHostStamped(run)) : Json()},
            {"responders", respondersJson(run)},
            {"verdict", verdictJson(run)}};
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
            run.measurements.empty() ? Json() : measurementJson(run, run.measurements[0]);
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

Json comparisonJson(std::span<const Picked> runs) {
    Json list = Json::array();
    std::vector<Picked> measured;
    for (const Picked& picked : runs) {
        list.emplace_back(runHeadJson(picked.run))["measurement"] =
            isMeasured(picked) ? measurementJson(picked.run, picked.measurement()) : Json();
    }
    std::ranges::copy_if(runs, std::back_inserter(measured), isMeasured);
    return {{"runs", list},
            {"notes", comparisonNotes(measured)},
            {"warnings", warningsAbout(measured)}};
}

Json againstJson(const Measurement& own, const Measurement& baseline) {
    const Json values = toJson(own.summary)["stats_ns"];
    const Json bases = toJson(baseline.summary)["stats_ns"];
    Json json;
    for (const auto& [key, value] : values.items()) {
        const bool known =
            own.metric == baseline.metric && value.is_number() && bases[key].is_number();
        const Cell ratio =
            known ? Cell::ratio(value.get<double>(), bases[key].get<double>()) : Cell::unknown();
        json["difference_ns"][key] =
            known ? Json(value.get<double>() - bases[key].get<double>()) : Json();
        json["ratio"][key] = ratio.kind == Cell::Kind::number ? Json(ratio.value) : Json();
    }
    return json;
}

Json gridJson(const Grid& grid) {
    Json cells = Json::array();
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        for (std::size_t column = 0; column < grid.columns.size(); ++column) {
            const GridCell& cell = grid.cells[row][column];
            std::vector<std::int64_t> ids(cell.ids.size());
            std::ranges::transform(cell.ids, ids.begin(), number);
            cells.push_back({{"row", grid.rows[row]},
                             {"column", grid.columns[column]},
                             {"runs", ids},
                             {"state", cell.state.empty() ? "complete" : cell.state},
                             {"metric", cell.metric ? Json(metricKey(*cell.metric)) : Json()},
                             {"samples", cell.samples},
                             {"min_ns", orNull(cell.min)},
                             {"mean_ns", orNull(cell.mean)},
                             {"max_ns", orNull(cell.max)},
                             {"missed_deadlines", orNull(cell.missedDeadlines.value())},
                             {"late_cycles", orNull(cell.lateCycles.value())},
                             {"lost", orNull(cell.lost.value())},
                             {"baseline_ns", orNull(cell.baseline)},
                             {"worst_of_column", cell.worst}});
        }
    }
    const auto key = [](const std::string& tag) { return tag.empty() ? Json() : Json(tag); };
    return {{"rows_by", key(grid.axes.rows)},
            {"columns_by", key(grid.axes.columns)},
            {"rows", grid.rows},
            {"columns", grid.columns},
            {"cells", cells},
            {"notes", grid.notes}};
}

} // namespace

void printRunJson(const Run& run, std::span<const OtherStream> otherStreams,
                  std::span<const Spike> spikes) {
    Json json = runHeadJson(run);
    json["setup"] = run.setup;
    json["warnings"] = allWarnings(run);
    Json measurements = Json::array();
    for (const Measurement& measurement : run.measurements) {
        measurements.push_back(measurementJson(run, measurement));
    }
    json["measurements"] = std::move(measurements);
    json["streams"] = streamsJson(run);
    json["spikes"] = run.setup.contains(traceThresholdKey) ? spikesJson(spikes) : Json();
    json["trust"] = Json::array();
    for (const Fact& fact : run.measurements.empty() ? std::vector<Fact>() : trustFacts({run})) {
        json["trust"].push_back(
            {{"subject", fact.label}, {"finding", fact.value}, {"doubtful", fact.alarming}});
    }
    Json others = Json::array();
    for (const OtherStream& stream : otherStreams) {
        others.push_back(
            {{"name", stream.name}, {"interface", stream.interface}, {"frames", stream.frames}});
    }
    json["other_streams"] = std::move(others);
    print(json);
}

void printFiguresJson(std::span<const SavedFigure> figures) {
    Json list = Json::array();
    for (const SavedFigure& figure : figures) {
        Json runs = Json::array();
        for (const auto& [id, measurement] : figure.runs) {
            runs.push_back({{"id", number(id)}, {"measurement", measurement}});
        }
        list.push_back({{"name", figure.name}, {"runs", runs}, {"options", figure.options}});
    }
    print({{"figures", list}});
}

void printChecksJson(std::span<const Run> runs) {
    const auto resultOf = [](const Run& run) { return verdictOf(run).value().result; };
    print({{"verdict", resultKey(resultOf(std::ranges::max(runs, {}, resultOf)))},
           {"runs", runListJson(runs)}});
}

void printExtractedJson(const std::string& file, std::int64_t frame, std::int64_t frames) {
    print({{"file", file}, {"frame", frame}, {"frames", frames}});
}

void printHistoriesJson(std::span<const History> histories) {
    const auto known = [](std::int64_t value) { return value != missing ? Json(value) : Json(); };
    Json list = Json::array();
    for (const History& each : histories) {
        Json windows = Json::array();
        for (const TimeWindow& window : each.windows) {
            windows.push_back({{"start", formatDate(window.start)},
                               {"samples", window.samples},
                               {"max_ns", window.max},
                               {"real_time_frames_s", known(window.ownRate)},
                               {"other_frames_s", known(window.otherRate)}});
        }
        Json changes = Json::array();
        for (const History::Change& change : each.changes) {
            changes.push_back({{"time", formatDate(change.time)},
                               {"kernel", change.ofKernel},
                               {"words", change.words}});
        }
        list.push_back({{"watch", each.name},
                        {"span", wordFor(each.to - each.from, historySpans())},
                        {"metric", metricKey(each.metric)},
                        {"origin", originKey(each.origin)},
                        {"runs", each.runs},
                        {"cycles", each.cycles()},
                        {"max_ns", each.windows.empty() ? Json() : Json(each.worst()->max)},
                        {"worst_run", each.worstRun ? Json(number(*each.worstRun)) : Json()},
                        {"lost", orNull(each.lost)},
                        {"missed_deadlines", orNull(each.missedDeadlines)},
                        {"changes", changes},
                        {"windows", std::move(windows)}});
    }
    print({{"histories", std::move(list)}});
}

void printPreviewJson(const Preview& preview) {
    print({{"header", preview.header},
           {"rows", preview.rows},
           {"notes", preview.notes},
           {"problem", orNull(preview.problem)},
           {"columns", preview.columns},
           {"trailers", preview.trailers}});
}

void printRunListJson(std::span<const Run> runs) {
    print({{"runs", runListJson(runs)}});
}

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

void printGridJson(std::span<const Picked> runs, const Grid& grid) {
    Json json = comparisonJson(runs);
    json["grid"] = gridJson(grid);
    print(json);
}

void printSwitchCostJson(std::span<const Picked> runs, const SwitchCost& cost) {
    Json json = comparisonJson(runs);
    json["notes"] = cost.notes;
    json["payload_bytes"] = cost.payloadBytes;
    json["wire_bytes"] = cost.wireBytes;
    json["bits_per_second"] = cost.bitsPerSecond;
    json["wire_ns"] = cost.wireNs;
    json["cost_ns"] = {{"min", orNull(cost.min.cost)},
                       {"p50", orNull(cost.median.cost)},
                       {"mean", orNull(cost.mean.cost)}};
    print(json);
}

void printComparisonJson(std::span<const Picked> runs, const std::optional<std::string>& file,
                         std::optional<std::size_t> baseline) {
    Json json = comparisonJson(runs);
    json["baseline"] = baseline ? Json(number(runs[*baseline].run.id.value())) : Json();
    for (std::size_t index = 0; baseline && index < runs.size(); ++index) {
        json["runs"][index].update(
            againstJson(runs[index].measurement(), runs[*baseline].measurement()));
    }
    json["setup_differences"] = Json::object();
    for (const std::vector<Cell>& row : setupDifferences(runs).rows) {
        for (const Cell& cell : std::span(row).subspan(1)) {
            json["setup_differences"][row[0].text].push_back(
                cell.text == Cell::unknown().text ? Json() : Json(cell.text));
        }
    }
    if (file) {
        json["file"] = *file;
    }
    print(json);
}

} // namespace takt::cli
