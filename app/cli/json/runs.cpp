#include "app/cli/json/parts.h"
#include "core/measure/causes/blame.h"
#include "core/measure/setup_comparison.h"
#include "core/measure/streams/frame_account.h"
#include "core/measure/verdict/trust.h"
#include "core/measure/verdict/verdict.h"
#include "core/model/units.h"
#include "core/network/event_words.h"
#include "core/tables/causes.h"
#include "core/tables/round_trip_tables.h"
#include "core/tables/spike_words.h"

namespace takt::cli {
namespace {

Json respondersJson(const Run& run) {
    const std::optional<RoundTripAccount> account = roundTripAccount(run);
    if (!account || !account->group) {
        return {};
    }
    Json silent = Json::array();
    for (const std::size_t index : account->responders) {
        if (const Summary& summary = run.measurements[index].summary;
            summary.statistics.count == 0 && !isUnlisted(run.measurements[index])) {
            silent.push_back(*summary.replies->responder);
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
    Json leftOut = Json::array();
    for (const Verdict::Omission& each : verdict->leftOut) {
        leftOut.push_back({{"name", each.name}, {"role", roleKey(each.role)}});
    }
    return {{"result", resultKey(verdict->result)},
            {"reasons", verdict->reasons()},
            {"checks", checks},
            {"doubts", toJson(verdict->doubts)},
            {"judged", verdict->judged},
            {"left_out", leftOut},
            {"unmeasured", toJson(verdict->unmeasured)},
            {"warnings", verdict->warnings}};
}

KeyValues setupJson(const Run& run) {
    KeyValues flat;
    for (const auto& [name, setting] : wholeSetup(run)) {
        for (const auto& [suffix, value] : {std::pair("", setting.before),
                                            {".after", setting.after},
                                            {".asked", setting.asked}}) {
            if (value) {
                flat[name + suffix] = *value;
            }
        }
    }
    return flat;
}

Json causesJson(const SpikeCensus& census) {
    Json json = toJson(census);
    json["late_cycles"] = census.total();
    json["words"] = censusWords(census);
    for (std::size_t index = 0; index < census.groups.size(); ++index) {
        Json& group = json["groups"][index];
        group["words"] = groupTitle(census.groups[index]);
        group["plan_keys"] = remedyFor(census.groups[index]).keys;
    }
    return json;
}

Json spikesJson(std::span<const Spike> spikes) {
    Json list = Json::array();
    for (const Spike& spike : spikes) {
        Json& json = list.emplace_back(toJson(spike));
        json["stream"] = fmt::format("{:016x}", spike.stream);
        json.erase("payloads");
        json["words"] = spikeWords(spike);
        json["culprits"] = Json::array();
        for (const Culprit& each : culpritsOf(spike)) {
            json["culprits"].emplace_back(toJson(each)).erase("priority");
        }
    }
    return list;
}

Json eventsJson(const Network& network) {
    Json list = Json::array();
    for (const Event& event : network.events) {
        using enum EventKind;
        const auto only = [&](std::initializer_list<EventKind> kinds, auto value) {
            return std::ranges::count(kinds, event.kind) > 0 ? Json(value) : Json();
        };
        const auto reported = [&](std::int64_t Reported::*member) {
            return event.report && (*event.report).*member != missing && event.kind != grandmaster
                       ? Json((*event.report).*member)
                       : Json();
        };
        list.push_back(
            {{"kind", eventKey(event.kind)},
             {"stream", event.stream ? Json(network.streams[*event.stream].name) : Json()},
             {"time_ns", event.time},
             {"packet", orNull(event.packet)},
             {"count", only({loss, gap, reordered}, event.count)},
             {"interval_ns", only({loss, gap, pause, restart, reordered}, event.interval)},
             {"bits_per_second_before", only({load}, event.before)},
             {"bits_per_second_after", only({load}, event.after)},
             {"before", reported(&Reported::before)},
             {"after", reported(&Reported::after)},
             {"text", event.report ? Json(reportWords(*event.report)) : Json()}});
    }
    return list;
}

Json streamsJson(const Run& run) {
    const auto statistics = [](const Statistics& each) {
        return toJson(Summary{.statistics = each})["stats_ns"];
    };
    Json streams = Json::array();
    for (const FrameAccount& account : frameAccounts(run)) {
        Json stages;
        for (const Stage stage :
             {Stage::wakeup, Stage::systemCall, Stage::qdisc, Stage::driver, Stage::wire}) {
            stages[stageKey(stage)] = nullptr;
        }
        for (const FrameAccount::Part& part : account.stages) {
            stages[stageKey(part.stage)] = statistics(part.statistics);
        }
        streams.push_back(
            {{"name", account.name},
             {"id", fmt::format("{:016x}", account.stream)},
             {"stamp_source", account.timestampSource},
             {"fates", toJson(Summary{.fates = account.fates})["fates"]},
             {"launch_error_ns", account.launchError ? statistics(*account.launchError) : Json()},
             {"stages_ns", stages}});
    }
    return streams;
}

} // namespace

Json measurementJson(const Run& run, const Measurement& measurement) {
    Json json{{"name", measurement.name},
              {"metric", metricKey(measurement.metric)},
              {"role", roleKey(measurement.role)},
              {"interface", orNull(measurement.interface)},
              {"protocol", orNull(measurement.protocol)}};
    json.update(toJson(measurement.summary));
    json["notices"] = toJson(measurement.allNotices());
    json["warnings"] = textsOf(measurement.allNotices());
    json["stage"] = measurement.stage() ? Json(stageKey(*measurement.stage())) : Json();
    for (std::size_t index = 0; index < json["patterns"].size(); ++index) {
        json["patterns"][index]["likely_cause"] =
            orNull(likelyCause(measurement.summary.patterns->at(index), run, measurement));
    }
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
            {"notes", run.notes},
            {"frames", orNull(run.frames)},
            {"stamp_source", orNull(timestampSourceOf(run))},
            {"host_stamped", timestampSourceOf(run) ? Json(hasComputerTimestamps(run)) : Json()},
            {"responders", respondersJson(run)},
            {"verdict", verdictJson(run)}};
}

Json runListJson(std::span<const Run> runs) {
    Json list = Json::array();
    for (const Run& run : runs) {
        Json& json = list.emplace_back(runHeadJson(run));
        json["notices"] = toJson(allNotices(run));
        json["warnings"] = allWarnings(run);
        json["measurement"] =
            run.measurements.empty() ? Json() : measurementJson(run, run.measurements[0]);
    }
    return list;
}

void printRunJson(const Run& run, std::span<const OtherStream> otherStreams,
                  std::span<const Spike> spikes, const std::optional<Network>& network) {
    Json json = runHeadJson(run);
    json["setup"] = setupJson(run);
    json["notices"] = toJson(allNotices(run));
    json["warnings"] = allWarnings(run);
    json["measurements"] = Json::array();
    json["streams"] = streamsJson(run);
    json["spikes"] = keepsSpikes(run) ? spikesJson(spikes) : Json();
    json["device_warnings"] = deviceWarnings(run);
    json["causes"] = run.spikes ? causesJson(*run.spikes) : Json();
    json["events"] = network ? eventsJson(*network) : Json();
    json["events_left_out"] = network ? Json(network->eventsLeftOut) : Json();
    json["first_frame_ns"] = network && !network->isLog ? Json(network->start) : Json();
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
    // Last, as an object copies all that it holds whenever it grows.
    for (const Measurement& measurement : run.measurements) {
        json["measurements"].push_back(measurementJson(run, measurement));
    }
    print(json);
}

void printRunListJson(std::span<const Run> runs) {
    print({{"runs", runListJson(runs)}});
}

void printChecksJson(std::span<const Run> runs) {
    const auto resultOf = [](const Run& run) { return verdictOf(run).value().result; };
    print({{"verdict", resultKey(resultOf(std::ranges::max(runs, {}, resultOf)))},
           {"runs", runListJson(runs)}});
}

void printAttachmentJson(const Attachment& attachment) {
    print({{"runs", runListJson(attachment.runs)},
           {"without_frames", runListJson(attachment.withoutFrames)},
           {"warnings", attachment.warnings}});
}

void printExtractedJson(const std::string& file, std::int64_t frame, std::int64_t frames) {
    print({{"file", file}, {"frame", frame}, {"frames", frames}});
}

void printPreviewJson(const Preview& preview) {
    print({{"header", preview.header},
           {"rows", preview.rows},
           {"notes", preview.notes},
           {"problem", orNull(preview.problem)},
           {"columns", preview.columns},
           {"trailers", preview.trailers}});
}

} // namespace takt::cli
