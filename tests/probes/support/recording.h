#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace takt::test {

using Facts = std::map<std::string, std::string>;
using Column = std::vector<std::int64_t>;

struct RecordedTrack {
    Facts facts;
    std::map<std::string, Column> columns;
};

struct Recording {
    Facts hello;
    Facts end; ///< empty if the recording is partial
    std::map<std::string, RecordedTrack> tracks;
    std::int64_t overruns = 0;

    const Column& column(const std::string& track, const std::string& name) const {
        return tracks.at(track).columns.at(name);
    }
};

/// Lines of key=value. Throws on any other, and on a repeated key.
Facts parseFacts(std::string_view text);

/// Throws on anything that wire/record.h does not allow, the order of the records included.
Recording parseRecording(std::string_view bytes);

/// first, first + 1, ... up to but without last.
Column sequenceRange(std::int64_t first, std::int64_t last);

/// Consecutive ticks of anchor + floor(k * dividend / divisor), from the first at or after `start`.
Column ticksFrom(std::int64_t start, int count, std::int64_t anchor, std::int64_t dividend,
                 std::int64_t divisor);

} // namespace takt::test
