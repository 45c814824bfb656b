#include "core/lab/run/echoes.h"

#include "core/import/recording_import.h"
#include "core/lab/run/probe_arguments.h"

#include <algorithm>

namespace takt::lab {

Echoes::Echoes(Bench& bench, const Cell& cell, const Setup& setup) {
    for (const StreamPlan& stream : cell.streams) {
        for (const std::string& server : stream.echo.servers) {
            // Streams to one address share its server, which has the settings of the first.
            if (std::ranges::any_of(echoes_, [&](const Echo& each) {
                    return each.address == stream.address && each.probe.device().name() == server;
                })) {
                continue;
            }
            Device& device = bench.device(server);
            echoes_.push_back(
                {stream.address,
                 Setting{stream.name, server + ".echo"}.name(),
                 {device, setup.probeCommand(server, echoArguments(stream, device.plan()))}});
        }
    }
}

void Echoes::poll() {
    for (Echo& echo : echoes_) {
        echo.probe.poll();
        if (echo.probe.ended() && !stopped_) {
            throw RunCut(echo.probe.device().name() +
                         ": the echo server ended before the run did.");
        }
    }
}

bool Echoes::ready() const {
    return std::ranges::all_of(echoes_,
                               [](const Echo& each) { return each.probe.recording.ready; });
}

void Echoes::describe(Run& run) const {
    for (const Echo& echo : echoes_) {
        keepHello(echo.probe.ownSettings(run), echo.key, run.settings);
    }
}

void Echoes::stop() {
    stopped_ = true;
    for (Echo& echo : echoes_) {
        echo.probe.stop();
    }
}

bool Echoes::running() const {
    return std::ranges::any_of(echoes_, [](const Echo& each) { return !each.probe.ended(); });
}

void Echoes::conclude(Run& run) const {
    for (const Echo& echo : echoes_) {
        const Recording& recording = echo.probe.recording;
        if (stopped_) {
            judgeEnding(recording, "The echo server on " + echo.probe.device().name(), run);
        }
        // Beside the client's counts, these tell on which way frames were lost.
        for (const char* total : {"requests", "replied"}) {
            if (const std::optional<std::int64_t> count = recording.total(total)) {
                run.settings.setIncidental(echo.key, total, std::to_string(*count));
            }
        }
    }
}

} // namespace takt::lab
