#include "core/model/run.h"

#include "core/model/error.h"
#include "core/model/stops.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

namespace takt {
namespace {

using Keys = std::array<std::string_view, 4>;

// In the order of the enums.
constexpr Keys stateKeys{"running", "complete", "partial", "failed"};
constexpr Keys originKeys{"measured", "emulated", "generated", "published"};
constexpr std::array<std::string_view, 3> roleKeys{"cyclic", "load", "service"};

template <typename Enum>
Enum parseKey(std::span<const std::string_view> keys, std::string_view key) {
    const auto found = std::find(keys.begin(), keys.end(), key);
    if (found == keys.end()) {
        throw InputError(fmt::format("'{}' is not one of {}.", key, fmt::join(keys, ", ")));
    }
    return static_cast<Enum>(found - keys.begin());
}

std::string notesOf(const Run& run, bool withState) {
    std::vector<std::string> notes;
    if (run.origin != Origin::measured) {
        notes.emplace_back(originKey(run.origin));
    }
    if (withState && run.state != RunState::complete) {
        notes.emplace_back(stateKey(run.state));
    }
    if (withState && run.awaitsAnalysis) {
        notes.emplace_back("not analysed yet");
    }
    if (const auto warmUp =
            run.measurements.empty() ? std::nullopt : run.measurements[0].summary.warmUp) {
        notes.push_back("first " + formatDuration(static_cast<double>(*warmUp)) + " left out");
    }
    if (const auto until =
            run.measurements.empty() ? std::nullopt : run.measurements[0].summary.until) {
        notes.push_back("only until " + formatDuration(static_cast<double>(*until)));
    }
    if (!run.measurements.empty() && run.measurements[0].summary.binned) {
        notes.emplace_back("binned");
    }
    if (hasComputerTimestamps(run)) {
        notes.push_back(timestampLabel(run));
    }
    return fmt::format("{}", fmt::join(notes, ", "));
}

std::string withNotes(const std::string& name, const std::string& notes) {
    return singleLine(name) + (notes.empty() ? "" : " (" + notes + ")");
}

} // namespace

std::string_view stateKey(RunState state) {
    return stateKeys.at(static_cast<std::size_t>(state));
}

std::string_view originKey(Origin origin) {
    return originKeys.at(static_cast<std::size_t>(origin));
}

std::string_view roleKey(Role role) {
    return roleKeys.at(static_cast<std::size_t>(role));
}

Role parseRole(std::string_view key) {
    return parseKey<Role>(roleKeys, key);
}

RunState parseState(std::string_view key) {
    return parseKey<RunState>(stateKeys, key);
}

Origin parseOrigin(std::string_view key) {
    return parseKey<Origin>(originKeys, key);
}

std::vector<OtherStream> otherStreams(const RunData& data) {
    std::set<std::size_t> measured;
    for (const Measurement& measurement : data.run.measurements) {
        if (measurement.recipe) {
            measured.insert(measurement.recipe->track);
        }
    }
    std::vector<OtherStream> others;
    for (std::size_t position = 0; position < data.tracks.size(); ++position) {
        const TrackReader& track = *data.tracks[position];
        if (track.info().stream && !measured.contains(position)) {
            others.push_back({track.info().name, track.info().stream->interface,
                              track.rowCount() + track.info().stream->copies.value_or(0),
                              position});
        }
    }
    std::stable_sort(others.begin(), others.end(),
                     [](const auto& a, const auto& b) { return a.frames > b.frames; });
    return others;
}

const MetricTraits& mainTraitsOf(const Run& run) {
    return traitsOf(run.measurements.empty() ? Metric::periodDeviation
                                             : run.measurements[0].metric);
}

bool speaksForRun(const Measurement& measurement, const Run& run) {
    return measurement.role == Role::cyclic || measurement.role == run.measurements[0].role;
}

Notices wholeRunNotices(const Run& run) {
    std::vector<const Measurement*> cyclic;
    for (const Measurement& each : run.measurements) {
        if (speaksForRun(each, run)) {
            cyclic.push_back(&each);
        }
    }
    Notices all = stopNotices(cyclic);
    all.insert(all.end(), run.unmeasured.doubts.begin(), run.unmeasured.doubts.end());
    // The reason for a run's state stays first.
    all.insert(run.state == RunState::complete ? all.end() : all.begin(), run.notices.begin(),
               run.notices.end());
    return all;
}

Notices allNotices(const Run& run) {
    Notices all = wholeRunNotices(run);
    std::ranges::move(measurementNotices(run, [](const auto&, const auto&) { return true; }),
                      std::back_inserter(all));
    return all;
}

Notices measurementNotices(const Run& run,
                           const std::function<bool(const Measurement&, const Notice&)>& wanted) {
    Notices all;
    for (const Measurement& measurement : run.measurements) {
        for (Notice& notice : measurement.allNotices()) {
            if (notice.code != notice_codes::stoppedEarly && wanted(measurement, notice)) {
                notice.text.insert(0, measurement.name + ": ");
                all.push_back(std::move(notice));
            }
        }
    }
    return all;
}

std::vector<std::string> allWarnings(const Run& run) {
    return textsOf(allNotices(run));
}

std::optional<std::string> timestampSourceOf(const Run& run) {
    if (run.provenance.timestampSource) {
        return run.provenance.timestampSource;
    }
    return run.measurements.empty() ? std::nullopt : run.measurements[0].summary.timestampSource;
}

bool hasComputerTimestamps(const Run& run) {
    const std::optional<std::string> source = timestampSourceOf(run);
    return source && source != timestamp_sources::tap;
}

std::string timestampLabel(const Run& run) {
    const std::optional<std::string> source = timestampSourceOf(run);
    if (source == timestamp_sources::nic) {
        return "NIC timestamps";
    }
    if (source == timestamp_sources::sender) {
        return "sender's timestamps";
    }
    return hasComputerTimestamps(run) ? "software timestamps" : "";
}

std::string runNotes(const Run& run) {
    return notesOf(run, true);
}

std::string dataNotes(const Run& run) {
    return notesOf(run, false);
}

std::string runLabel(const Run& run) {
    return runLabel(run, run.name);
}

std::string runLabel(const Run& run, const std::string& name) {
    return withNotes(name, runNotes(run));
}

std::string dataLabel(const Run& run) {
    return withNotes(run.name, dataNotes(run));
}

std::string originCaveat(const Run& run) {
    switch (run.origin) {
    case Origin::emulated:
        return "Emulated: recorded in a virtual machine. It shows behaviour, not real timing.";
    case Origin::generated:
        return "Generated: made by a program, not recorded.";
    case Origin::published:
        return fmt::format("Published: the authors' results on their hardware. {}.", run.source);
    case Origin::measured:
        break;
    }
    return {};
}

void showAsAwaitingAnalysis(Run& run) {
    run.awaitsAnalysis = run.readInPart = true;
    run.measurements.clear();
    run.unmeasured = {};
    run.notices.push_back(doubt("not_analysed",
                                "Its samples are stored, and its statistics are still to be worked "
                                "out. That is done when it is first shown, or by `takt refresh`."));
}

void worsen(Run& run, RunState state, std::string_view code, std::string reason) {
    run.notices.insert(state > run.state ? run.notices.begin() : run.notices.end(),
                       doubt(code, std::move(reason)));
    run.state = std::max(run.state, state);
}

} // namespace takt
