#include "core/import/recording.h"

#include "capture/frame_source.h"
#include "core/model/text.h"
#include "core/model/track_writer.h"

#include <wire/record.h>

#include <fmt/core.h>

#include <array>
#include <sstream>

namespace takt {
namespace {

static_assert(TAKT_SAMPLE_MISSING == missing);

constexpr std::string_view magic(TAKT_RECORDING_MAGIC, TAKT_RECORDING_MAGIC_BYTES);
constexpr std::size_t maxTracks = 1024;
constexpr std::size_t maxColumns = 64;
constexpr std::size_t idBytes = 4;
constexpr std::size_t valueBytes = 8;

KeyValues parseText(Bytes body) {
    KeyValues values;
    std::istringstream lines(std::string(body.begin(), body.end()));
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t equals = line.find('='); equals != std::string::npos) {
            values[singleLine(line.substr(0, equals))] = singleLine(line.substr(equals + 1));
        }
    }
    return values;
}

void require(bool condition, std::string_view fault) {
    if (!condition) {
        throw BrokenFile(fmt::format("is damaged ({})", fault));
    }
}

class RecordingReader {
public:
    explicit RecordingReader(InputFile& file) : file_(file) {}

    void readHello() {
        readBody(magic.size());
        require(std::equal(body_.begin(), body_.end(), magic.begin(),
                           [](std::uint8_t a, char b) { return static_cast<char>(a) == b; }),
                "its first bytes were altered, as by a transfer in text mode");
        const std::optional<std::uint32_t> type = nextRecord();
        if (!type) {
            throw BrokenFile::cutOff();
        }
        require(type == TAKT_RECORD_HELLO, "it does not start with a hello record");
        recording_.hello = parseText(body_);
    }

    void readRest(const Progress& progress) {
        while (const std::optional<std::uint32_t> type = nextRecord()) {
            file_.reportPosition(progress);
            require(!recording_.end, "more follows its end record");
            if (type == TAKT_RECORD_TRACK) {
                declareTrack();
            } else if (type == TAKT_RECORD_SAMPLES) {
                addSamples();
            } else if (type == TAKT_RECORD_OVERRUN) {
                require(body_.size() >= valueBytes, "an overrun record is too short");
                recording_.overruns += loadLittle<std::uint64_t>(body_, 0);
            } else if (type == TAKT_RECORD_END) {
                recording_.end = parseText(body_);
            }
        }
    }

    Recording& recording() { return recording_; }

    void flush() {
        for (auto& [id, track] : open_) {
            track.writer.flush();
        }
    }

private:
    struct OpenTrack {
        TrackWriter writer;
        std::size_t columnCount;
    };

    void readBody(std::size_t bytes) {
        body_.resize(bytes);
        if (file_.read(body_) < bytes) {
            throw BrokenFile::cutOff();
        }
    }

    std::optional<std::uint32_t> nextRecord() {
        std::array<std::uint8_t, TAKT_RECORD_HEAD_BYTES> head{};
        const std::size_t got = file_.read(head);
        if (got == 0) {
            return std::nullopt;
        }
        if (got < head.size()) {
            throw BrokenFile::cutOff();
        }
        const auto length = loadLittle<std::uint32_t>(head, 4);
        require(length <= TAKT_RECORD_MAX_BODY_BYTES, "a record is longer than the limit of 1 MiB");
        readBody(length);
        return loadLittle<std::uint32_t>(head, 0);
    }

    std::uint32_t trackId() const {
        require(body_.size() >= idBytes, "a record is too short to name its track");
        return loadLittle<std::uint32_t>(body_, 0);
    }

    void declareTrack() {
        const std::uint32_t id = trackId();
        KeyValues text = parseText(Bytes(body_).subspan(idBytes));
        TrackInfo info{.name = text["name"], .clock = text["clock"]};
        std::istringstream names(text["columns"]);
        for (std::string name; std::getline(names, name, ',');) {
            info.columns.push_back(name);
        }
        if (info.findColumn(columns::sequence)) {
            info.counter = Counter{};
        }
        const std::size_t columnCount = info.columns.size();
        require(columnCount > 0 && columnCount <= maxColumns, "a track has not 1 to 64 columns");
        require(open_.size() < maxTracks, "it passes the limit of 1,024 tracks");
        require(!open_.contains(id), "a track is declared twice");
        const auto track = std::make_shared<MemoryTrack>(std::move(info));
        open_.emplace(id, OpenTrack{TrackWriter(*track, columnCount), columnCount});
        recording_.tracks.push_back(track);
    }

    void addSamples() {
        const auto found = open_.find(trackId());
        require(found != open_.end(), "samples belong to a track that was never declared");
        OpenTrack& track = found->second;
        require((body_.size() - idBytes) % (track.columnCount * valueBytes) == 0,
                "a record of samples does not hold whole rows");
        std::vector<std::int64_t> row(track.columnCount);
        for (std::size_t at = idBytes; at < body_.size();) {
            for (std::int64_t& value : row) {
                value = static_cast<std::int64_t>(loadLittle<std::uint64_t>(body_, at));
                at += valueBytes;
            }
            track.writer.append(row);
        }
    }

    InputFile& file_;
    std::vector<std::uint8_t> body_;
    Recording recording_;
    std::map<std::uint32_t, OpenTrack> open_;
};

} // namespace

bool isRecording(const InputFile& file) {
    return file.magic() == magic.substr(0, 4);
}

Recording readRecording(InputFile& file, const Progress& progress) {
    RecordingReader reader(file);
    try {
        reader.readHello();
    } catch (const BrokenFile& broken) {
        throw InputError(
            fmt::format("{} has no whole header: the file {}.", file.path(), broken.what()));
    }
    Recording& recording = reader.recording();
    if (recording.hello["format"] != std::to_string(TAKT_RECORDING_FORMAT)) {
        throw InputError(fmt::format("{} is a recording of format '{}', and this Taktlab reads "
                                     "format {}. Use a newer Taktlab.",
                                     file.path(), recording.hello["format"],
                                     int{TAKT_RECORDING_FORMAT}));
    }
    try {
        reader.readRest(progress);
    } catch (const BrokenFile& broken) {
        recording.fault = broken.what();
    }
    reader.flush();
    return std::move(recording);
}

} // namespace takt
