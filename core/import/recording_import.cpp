#include "core/import/recording_import.h"

#include "core/import/capture_import.h"
#include "core/import/spikes/observed_frames.h"
#include "core/measure/streams/probe_measurements.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <wire/record.h>

#include <cmath>

namespace takt {
namespace {

constexpr std::size_t readBytes = std::size_t{256} * 1024;

/// Returns why the file could not be read to its end, to follow "The file ".
std::optional<std::string> readInto(Recording& recording, InputFile& file,
                                    const Progress& progress) {
    std::vector<std::uint8_t> bytes(readBytes);
    try {
        while (const std::size_t count = file.read(bytes)) {
            file.reportPosition(progress);
            recording.feed(Bytes(bytes).first(count));
        }
    } catch (const BrokenFile& broken) {
        return broken.what();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}", file.path(), error.what()));
    }
    return recording.cutOff() || recording.hello.empty()
               ? std::optional(BrokenFile::cutOff().what())
               : std::nullopt;
}

/// What a client or an echo counted, and left out of every statistic.
void mentionStrays(const Recording& recording, const std::string& who, Run& run) {
    const auto mention = [&](std::optional<std::int64_t> count, const char* noun,
                             const char* what) {
        if (count > 0) {
            run.notices.push_back(
                note("probe_trouble",
                     fmt::format("{} {}", who,
                                 fmt::format(fmt::runtime(what), formatCount(*count, noun)))));
        }
    };
    mention(recording.total("foreign"), "datagram", "ignored {} from strangers.");
    mention(recording.total("socket_drops"), "datagram",
            "had no room for {}, which count as lost. Raise net.core.rmem_max, or run it as root.");
    mention(recording.total("unreachable"), "request",
            "was told by ICMP that {} could not be delivered.");
    mention(recording.total("shortened"), "request", "got less back than it sent for {}.");
    mention(recording.replies ? recording.replies->passedOver : 0, "datagram",
            "got {} from responders past the maximum of 1,000, which are left out.");
}

RunData measureReceived(Recording& recording, const ImportOptions& options,
                        const Progress& progress) {
    Capture capture;
    for (const auto& track : recording.received.tracks()) {
        track->describe().observer = {.timestamps =
                                          std::string(recording.hello["stamps"] == "hardware"
                                                          ? timestamp_sources::nic
                                                          : timestamp_sources::host),
                                      .drops = recording.total("socket_drops")};
        capture.frames += track->rowCount();
        capture.streams.push_back(track);
    }
    return measureCapture(std::move(capture), options, progress);
}

} // namespace

std::string clockStepText(Nanos step) {
    return fmt::format("stepped {} by {}", step < 0 ? "back" : "forward",
                       formatDuration(std::abs(static_cast<double>(step))));
}

void keepHello(const KeyValues& hello, std::string_view scope, Settings& settings) {
    for (const auto& [key, value] : hello) {
        settings.set(scope, key, value);
    }
    for (const char* key : {"stream", "base_time_ns", "source_port", "locked_memory_kb"}) {
        if (hello.contains(key)) {
            settings(scope, key).incidental = true;
        }
    }
}

void judgeEnding(const Recording& recording, const std::string& who, Run& run) {
    KeyValues end = recording.end.value_or(KeyValues{});
    if (!recording.end) {
        worsen(run, RunState::partial, "unfinished",
               who + " never ended its recording: it was killed or cut off, or is still running.");
    } else if (end["reason"] == "failed") {
        worsen(run, RunState::failed, "probe_failed", who + " failed: " + end["error"]);
    } else if (const auto step = recording.total("clock_step_ns")) {
        worsen(run, RunState::partial, "clock_stepped",
               fmt::format("{} stopped, as its clock was {}. The last samples may be off by as "
                           "much. Let NTP or PTP settle before a run.",
                           who, clockStepText(*step)));
    } else if (end["reason"] != "complete") {
        worsen(run, RunState::partial, "unfinished", who + " was stopped before its last cycle.");
    }
    if (recording.overruns > 0) {
        worsen(run, RunState::partial, "samples_overrun",
               fmt::format("{} threw away {} samples because its output was read too slowly. The "
                           "worst may be among them.",
                           who, recording.overruns));
    }
    if (recording.replies || recording.total("replied")) {
        mentionStrays(recording, who, run);
    }
}

void judgeLaunchTimes(const Recording& recording, const std::string& stream, Run& run) {
    // A few such frames are only late wake-ups, which came after etf's release time.
    const auto unheld = recording.total("unheld");
    if (unheld <= recording.total("stamped").value_or(0) / 2) {
        return;
    }
    const std::optional<std::string> offload = run.settings.value(stream, "etf_offload");
    if (!offload) {
        worsen(
            run, RunState::failed, "launch_time_ignored",
            fmt::format(
                "Launch time was not honoured: {} left as soon as they were sent. Either their "
                "queue has no etf, or the margin is not above its delta plus the wake-up latency.",
                formatCount(*unheld, "frame")));
    } else if (offload != "on") {
        run.notices.push_back(note(
            "etf_unheld",
            fmt::format("{}etf could not hold {}, which were sent less than its delta before their "
                        "launch time. Raise the margin above delta plus the wake-up latency.",
                        stream.empty() ? "" : stream + ": ", formatCount(*unheld, "frame"))));
    }
}

RunData importRecording(InputFile& file, const ImportOptions& options, const Progress& progress) {
    Recording recording;
    ObservedFrames observed(captureOptionsOf(options), nullptr);
    recording.onOtherRecord = [&](std::uint32_t type, Bytes body) {
        if (type == TAKT_RECORD_FRAMES) {
            observed.take(body);
        }
    };
    const std::optional<std::string> fault = readInto(recording, file, progress.part(0, 0.5));
    if (recording.hello.empty()) {
        throw InputError(
            fmt::format("{} has no whole header: the file {}.", file.path(), fault.value()));
    }
    const bool ofObserver = recording.hello["command"] == "observe";
    if (options.filter && !ofObserver) {
        throw InputError(fmt::format(
            "{} is a probe's recording, which holds no frames to filter. Leave the filter out.",
            file.path()));
    }
    if (recording.hello["command"] == "echo") {
        throw InputError(fmt::format("{} is the recording of an echo server, which has no samples. "
                                     "Import its client's.",
                                     file.path()));
    }
    RunData data{.tracks = {recording.tracks.begin(), recording.tracks.end()}};
    if (ofObserver) {
        data = measureCapture(observed.reader.finish(progress.silent()), options,
                              progress.part(0.5, 1));
    } else if (recording.hello["command"] == "receive") {
        data = measureReceived(recording, options, progress.part(0.5, 1));
    } else {
        for (const auto& track : recording.tracks) {
            ProbeStream& stream = *track->describe().sender;
            stream.periodNs = options.periodNs.value_or(stream.periodNs);
            if (stream.exchange && options.deadlineNs) {
                stream.exchange->deadline = static_cast<Nanos>(*options.deadlineNs);
            }
        }
        measureProbeStreams(data, progress.part(0.5, 1));
    }
    data.run.settings = {};
    data.run.provenance = {.source = Provenance::Source::recording};
    if (ofObserver) {
        data.run.provenance.observing = {recording.hello["interface"], options.periodNs};
        concludeObserving(observed, data.run);
    }
    keepHello(recording.hello, "", data.run.settings);
    if (fault) {
        data.run.notices.push_back(doubt(
            "cut_file", fmt::format("The file {}. Read the whole records before that.", *fault)));
    }
    judgeEnding(recording, "The probe", data.run);
    judgeLaunchTimes(recording, {}, data.run);
    return data;
}

} // namespace takt
