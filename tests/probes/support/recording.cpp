#include "tests/probes/support/recording.h"

#include "tests/probes/support/frame.h"
#include "wire/record.h"

#include <numeric>
#include <sstream>
#include <stdexcept>

namespace takt::test {
namespace {

void expect(bool condition, const char* rule) {
    if (!condition) {
        throw std::runtime_error(std::string("the recording breaks a rule: ") + rule);
    }
}

std::string_view take(std::string_view& bytes, std::size_t count) {
    expect(count <= bytes.size(), "records and rows are whole");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

std::uint64_t takeNumber(std::string_view& bytes, std::size_t count) {
    return littleEndian(take(bytes, count));
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::istringstream stream{std::string(text)};
    std::vector<std::string> parts;
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

class Parser {
public:
    void add(std::uint64_t type, std::string_view body) {
        expect(recording.end.empty(), "the end record is last");
        expect(recording.hello.empty() == (type == TAKT_RECORD_HELLO), "hello is first");
        switch (type) {
        case TAKT_RECORD_HELLO:
            recording.hello = parseFacts(body);
            break;
        case TAKT_RECORD_TRACK:
            addTrack(body);
            break;
        case TAKT_RECORD_READY:
            expect(!ready_ && body.empty(), "ready comes once, with no body");
            ready_ = true;
            break;
        case TAKT_RECORD_SAMPLES:
            addSamples(body);
            break;
        case TAKT_RECORD_OVERRUN:
            recording.overruns += static_cast<std::int64_t>(takeNumber(body, 8));
            break;
        case TAKT_RECORD_END:
            recording.end = parseFacts(body);
            break;
        default:
            expect(false, "the probe writes only the types that it defines");
        }
    }

    Recording recording;

private:
    void addTrack(std::string_view body) {
        std::vector<Column*>& columns = columnsById_[takeNumber(body, 4)];
        expect(!ready_ && columns.empty(), "a track is declared once, before ready");
        const Facts facts = parseFacts(body);
        RecordedTrack& track = recording.tracks[facts.at("name")];
        track.facts = facts;
        for (const std::string& name : split(facts.at("columns"), ',')) {
            columns.push_back(&track.columns[name]);
        }
    }

    void addSamples(std::string_view body) {
        const std::vector<Column*>& columns = columnsById_[takeNumber(body, 4)];
        expect(ready_ && !columns.empty(), "samples follow ready, and have a track");
        while (!body.empty()) {
            for (Column* column : columns) {
                column->push_back(static_cast<std::int64_t>(takeNumber(body, 8)));
            }
        }
    }

    bool ready_ = false;
    std::map<std::uint64_t, std::vector<Column*>> columnsById_;
};

} // namespace

Facts parseFacts(std::string_view text) {
    expect(text.ends_with('\n'), "each line is ended");
    Facts facts;
    for (const std::string& line : split(text, '\n')) {
        const std::size_t equals = line.find('=');
        expect(equals != std::string::npos, "each line is key=value");
        expect(facts.emplace(line.substr(0, equals), line.substr(equals + 1)).second,
               "no key is repeated");
    }
    return facts;
}

Recording parseRecording(std::string_view bytes) {
    expect(take(bytes, TAKT_RECORDING_MAGIC_BYTES) == TAKT_RECORDING_MAGIC, "the magic is first");
    Parser parser;
    while (!bytes.empty()) {
        const std::uint64_t type = takeNumber(bytes, 4);
        const std::uint64_t length = takeNumber(bytes, 4);
        expect(length <= TAKT_RECORD_MAX_BODY_BYTES, "no body is over the limit");
        parser.add(type, take(bytes, length));
    }
    return parser.recording;
}

Column sequenceRange(std::int64_t first, std::int64_t last) {
    Column sequences(static_cast<std::size_t>(last - first));
    std::iota(sequences.begin(), sequences.end(), first);
    return sequences;
}

Column ticksFrom(std::int64_t start, int count, std::int64_t anchor, std::int64_t dividend,
                 std::int64_t divisor) {
    __extension__ using Wide = __int128;
    const auto floorOf = [](Wide a, Wide b) { return a / b - (a % b < 0 ? 1 : 0); };
    const Wide first = -floorOf((Wide{anchor} - start) * divisor, dividend);
    Column ticks;
    for (Wide k = first; k < first + count; k++) {
        ticks.push_back(static_cast<std::int64_t>(anchor + floorOf(k * dividend, divisor)));
    }
    return ticks;
}

} // namespace takt::test
