#include "core/import/recording.h"

#include "core/model/text.h"
#include "core/model/units.h"

#include <wire/record.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace takt {
namespace {

static_assert(TAKT_SAMPLE_MISSING == missing);

constexpr std::string_view magic(TAKT_RECORDING_MAGIC, TAKT_RECORDING_MAGIC_BYTES);
constexpr std::size_t maxTracks = 1024;
constexpr std::size_t maxColumns = 64;
constexpr std::size_t idBytes = 4;
constexpr std::size_t valueBytes = 8;

std::string_view textOf(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void require(bool condition, std::string_view fault) {
    if (!condition) {
        throw BrokenFile(fmt::format("is damaged ({})", fault));
    }
}

template <typename Number, typename... Base>
std::optional<Number> numberIn(const KeyValues& values, const std::string& key, Base... base) {
    const std::string text = values.contains(key) ? values.at(key) : "";
    const char* last = text.data() + text.size();
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), last, value, base...);
    return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

Exchange exchangeOf(KeyValues hello) {
    Exchange exchange{.deadline = numberIn<Nanos>(hello, "deadline_ns"),
                      .group = hello["group"] == "yes"};
    if (const std::string& expect = hello["expect"]; exchange.group && !expect.empty()) {
        exchange.expected = wholeNumber(expect).value_or(std::ranges::count(expect, ',') + 1);
        require(exchange.expected >= 1 &&
                    *exchange.expected <= std::int64_t{Replies::mostResponders},
                "it expects not 1 to 1,000 responders");
    }
    return exchange;
}

ProbeStream streamOf(const KeyValues& hello) {
    const auto id = numberIn<std::uint64_t>(hello, "stream", 16);
    const auto count = numberIn<std::int64_t>(hello, "count");
    const auto period = numberIn<double>(hello, "period_ns");
    const auto taiOffset = numberIn<std::int16_t>(hello, "tai_offset_s");
    require(id && count > 0 && period >= 1 && period <= 1e15,
            "its stream, count or period is not valid");
    return {.id = *id,
            .count = *count,
            .periodNs = *period,
            .launchTime = hello.contains("mode") && hello.at("mode") == "txtime",
            .taiOffset = taiOffset.value_or(0) * nanosPerSecond,
            .exchange = hello.at("command") == "round-trip" ? std::optional(exchangeOf(hello))
                                                            : std::nullopt};
}

std::uint32_t trackId(Bytes body) {
    require(body.size() >= idBytes, "a record is too short to name its track");
    return loadLittle<std::uint32_t>(body, 0);
}

/// Analysis subtracts times freely, so none may be negative.
bool holdsTimes(const std::string& column) {
    constexpr std::array<std::string_view, 9> names{"intended", "wake_target",   "woke",
                                                    "sent",     "software",      "hardware",
                                                    "time",     "echo_received", "echo_sent"};
    return std::ranges::find(names, column) != names.end();
}

} // namespace

KeyValues parseKeyValues(std::string_view text) {
    KeyValues values;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t equals = line.find('='); equals != std::string::npos) {
            values[singleLine(line.substr(0, equals))] = singleLine(line.substr(equals + 1));
        }
    }
    return values;
}

bool isRecording(const InputFile& file) {
    return file.head().substr(0, 4) == magic.substr(0, 4);
}

std::optional<std::int64_t> Recording::total(const std::string& key) const {
    return end ? numberIn<std::int64_t>(*end, key) : std::nullopt;
}

void Recording::feed(Bytes bytes) {
    unread_.insert(unread_.end(), bytes.begin(), bytes.end());
    Bytes rest = unread_;
    if (!begun_ && rest.size() >= magic.size()) {
        require(textOf(rest).starts_with(magic),
                "its first bytes were altered, as by a transfer in text mode");
        rest = rest.subspan(magic.size());
        begun_ = true;
    }
    while (begun_ && rest.size() >= TAKT_RECORD_HEAD_BYTES) {
        const std::size_t length = loadLittle<std::uint32_t>(rest, 4);
        require(length <= TAKT_RECORD_MAX_BODY_BYTES,
                "a record is longer than the maximum of 1 MiB");
        if (rest.size() < TAKT_RECORD_HEAD_BYTES + length) {
            break;
        }
        take(loadLittle<std::uint32_t>(rest, 0), rest.subspan(TAKT_RECORD_HEAD_BYTES, length));
        rest = rest.subspan(TAKT_RECORD_HEAD_BYTES + length);
    }
    unread_.erase(unread_.begin(), unread_.end() - std::ssize(rest));
}

void Recording::take(std::uint32_t type, Bytes body) {
    require(hello.empty() == (type == TAKT_RECORD_HELLO),
            "it does not start with its one hello record");
    require(!end, "more follows its end record");
    if (type == TAKT_RECORD_HELLO) {
        takeHello(body);
    } else if (type == TAKT_RECORD_TRACK) {
        declareTrack(body);
    } else if (type == TAKT_RECORD_READY) {
        ready = true;
    } else if (type == TAKT_RECORD_SAMPLES) {
        addSamples(body);
    } else if (type == TAKT_RECORD_OVERRUN) {
        require(body.size() >= valueBytes, "an overrun record is too short");
        overruns += loadLittle<std::uint64_t>(body, 0);
        for (const auto& track : tracks) {
            track->describe().sender->overrun = true;
        }
    } else if (type == TAKT_RECORD_END) {
        takeEnd(body);
    } else if (onOtherRecord) {
        onOtherRecord(type, body);
    }
}

void Recording::takeHello(Bytes body) {
    KeyValues said = parseKeyValues(textOf(body));
    const std::string& command = said["command"];
    constexpr std::array commands{"send", "wakeup", "receive", "round-trip", "echo", "observe"};
    if (said["format"] != std::to_string(TAKT_RECORDING_FORMAT) ||
        std::ranges::count(commands, command) == 0) {
        throw InputError(fmt::format("is a recording of 'takt-probe {}' in format '{}', which this "
                                     "Taktlab does not read. Use a newer Taktlab.",
                                     command, said["format"]));
    }
    if (command == "receive") {
        received = ReceivedFrames(said["stamps"] == "hardware" ? "phc" : "realtime");
    } else if (command != "echo" && command != "observe") {
        stream_ = streamOf(said);
    }
    hello = std::move(said);
}

void Recording::takeEnd(Bytes body) {
    end = parseKeyValues(textOf(body));
    if (const auto cycles = total("cycles"); cycles && stream_) {
        for (const auto& track : tracks) {
            track->describe().sender->attempted =
                std::clamp<std::int64_t>(*cycles, 0, stream_->count);
        }
    }
}

void Recording::declareTrack(Bytes body) {
    const std::uint32_t id = trackId(body);
    KeyValues text = parseKeyValues(textOf(body.subspan(idBytes)));
    TrackInfo info{.name = text["name"], .clock = text["clock"], .sender = stream_};
    std::istringstream names(text["columns"]);
    for (std::string name; std::getline(names, name, ',');) {
        info.columns.push_back(name);
    }
    if (info.findColumn(columns::sequence)) {
        info.counter = Counter{};
    }
    require(!info.columns.empty() && info.columns.size() <= maxColumns,
            "a track has not 1 to 64 columns");
    require(declared_.size() < maxTracks, "it passes the maximum of 1,024 tracks");
    require(!declared_.contains(id), "a track is declared twice");
    declared_[id] = std::make_shared<GrowingTrack>(std::move(info));
    if (const TrackInfo& declared = declared_[id]->info();
        stream_ && stream_->exchange && declared.name == "replies") {
        require(!replies, "a track is declared twice");
        replies.emplace(declared, hello["destination"],
                        hello.contains("expect") ? hello["expect"] : "", tracks);
    } else if (stream_) {
        tracks.push_back(declared_[id]);
    }
}

void Recording::addSamples(Bytes body) {
    const auto found = declared_.find(trackId(body));
    require(found != declared_.end(), "samples belong to a track that was never declared");
    GrowingTrack& track = *found->second;
    const TrackInfo& info = track.info();
    std::vector<std::int64_t> row(info.columns.size());
    require((body.size() - idBytes) % (row.size() * valueBytes) == 0,
            "a record of samples does not hold whole rows");
    const bool areReplies = replies && info.name == "replies";
    std::vector<bool> isTime;
    std::ranges::transform(info.columns, std::back_inserter(isTime), holdsTimes);
    for (std::size_t at = idBytes; at < body.size();) {
        for (std::size_t column = 0; column < row.size(); ++column, at += valueBytes) {
            const auto value = static_cast<std::int64_t>(loadLittle<std::uint64_t>(body, at));
            row[column] = isTime[column] ? usableTime(value) : value;
        }
        if (areReplies) {
            replies->add(row, tracks);
        } else if (stream_) {
            track.append(row);
        } else if (info.name == "received") {
            const auto value = [&](std::string_view column) {
                return row[info.columnIndex(column)];
            };
            received.add(static_cast<std::uint64_t>(value("stream")), 0, value(columns::time),
                         value(columns::sequence), value(columns::intended));
        }
    }
}

} // namespace takt
