// How a run was made. The user can edit none of this, unlike its tags.
#pragma once

#include "core/model/time.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

using KeyValues = std::map<std::string, std::string>;

struct Setting {
    /// A device, a stream or a load; empty for the run itself, and for its only stream.
    std::string scope;
    /// Empty for what the scope itself is.
    std::string key;
    /// As read back. One that only traffic puts in force is read after the run alone.
    std::optional<std::string> before;
    std::optional<std::string> after;
    std::optional<std::string> asked;
    /// A result or an identity, which differs between any two runs.
    bool incidental = false;

    /// "talker.governor"
    std::string name() const;
    std::string inForce() const;
    /// Set if it read otherwise after the run.
    std::optional<std::string> changedTo() const;
    /// It changed, or never became what was asked for.
    bool isAstray() const;

    bool operator==(const Setting&) const = default;
};

/// In order of scope and key.
class Settings {
public:
    Settings() = default;
    Settings(std::initializer_list<Setting> settings);
    /// They are read when they are first looked at, which for most runs of a list is never.
    Settings(std::string stored, std::vector<Setting> (*read)(std::string_view));

    /// It is added if it is not there.
    Setting& operator()(std::string_view scope, std::string_view key);
    void set(std::string_view scope, std::string_view key, std::string value);
    void setIncidental(std::string_view scope, std::string_view key, std::string value);

    /// As it was before the run.
    std::optional<std::string> value(std::string_view scope, std::string_view key) const;
    std::optional<std::int64_t> number(std::string_view scope, std::string_view key) const;
    /// In any scope, each once.
    std::vector<std::string> valuesOf(std::string_view key) const;

    auto begin() const { return all().begin(); }
    auto end() const { return all().end(); }
    bool operator==(const Settings& other) const;

private:
    struct Stored;

    const std::vector<Setting>& all() const;

    /// Shared by its copies, until one is changed and has its own.
    std::shared_ptr<Stored> stored_;
    std::vector<Setting> own_;
};

/// Of a run of delays between paired frames.
struct Pairing {
    /// The name of the capture that had the later frames, if that was another.
    std::optional<std::string> laterFile;

    bool operator==(const Pairing&) const = default;
};

/// Of a run that watched another program's frames.
struct Observing {
    std::string device;
    /// The nominal period, if it was given.
    std::optional<double> periodNs;

    bool operator==(const Observing&) const = default;
};

/// Where a run's samples came from, and what has happened to them.
struct Provenance {
    /// `frames` were captured, or sent by a plan. `results` are another tool's.
    enum class Source { frames, recording, results };

    Source source = Source::frames;
    /// One of `timestamp_sources`, and the same in words.
    std::optional<std::string> timestampSource;
    std::optional<std::string> timestampedBy;
    /// The imported file's size and CRC.
    std::optional<std::string> content;
    /// Frames that the capture says that it failed to keep.
    std::optional<std::int64_t> captureDrops;
    std::optional<Pairing> pairing;
    std::optional<Observing> observing;
    /// The plan left the capturing to a tap's own program.
    bool expectsTapFile = false;
    /// The capture file that was added afterwards.
    std::optional<std::string> attached;
    /// If tracing was on: the lateness past which the kernel's trace was kept.
    std::optional<Nanos> traceThreshold;
    /// How often the devices' counters were read.
    std::optional<Nanos> countersEvery;
    /// When a retention rule dropped the samples, and the rule, in words.
    std::optional<std::string> samplesDropped;
    /// It came with the program.
    bool isExample = false;
    /// It has ended and all its samples are stored, but its measurements are still to be made.
    bool unanalysed = false;

    bool operator==(const Provenance&) const = default;
};

/// One of a monitor's rounds.
struct Round {
    /// The name of the history that the run belongs to.
    std::string history;
    std::optional<Nanos> due;

    bool operator==(const Round&) const = default;
};

/// Which of a plan's runs it is.
struct CampaignPlace {
    std::string plan;
    /// When the campaign was first started, which tells it from the plan's others. Empty for a
    /// monitor's round that could not start.
    std::string started;
    /// Its configuration, load and swept values.
    KeyValues coordinates;
    std::int64_t repeat = 1;
    /// From 1, whatever the order of running.
    std::optional<std::int64_t> place;
    std::optional<std::int64_t> runsInPlan;
    /// Changes with any edit of the plan that changes this run.
    std::string fingerprint;
    std::optional<Round> round;

    bool operator==(const CampaignPlace&) const = default;
};

} // namespace takt
