#include "tests/capture/reading.h"

#include "tests/support/files.h"
#include "tests/support/process.h"

#include <cstdlib>
#include <sstream>

namespace takt::test {

namespace {

/// Where scripts/fuzz wants these tests' captures, as its seeds.
const char* seedFolder() {
    return std::getenv("TAKTLAB_FUZZ_SEEDS");
}

} // namespace

void keepAsSeed(const std::string& file) {
    constexpr std::size_t mostBytes = 4096;
    if (const char* folder = seedFolder()) {
        const std::string seed = file.substr(0, mostBytes);
        writeFile(std::filesystem::path(folder) / std::to_string(std::hash<std::string>()(seed)),
                  seed);
    }
}

Capture readBytes(const std::string& file, const CaptureOptions& options) {
    keepAsSeed(file);
    const TempDir folder;
    writeFile(folder / "capture", file);
    CaptureFiles files(std::make_unique<InputFile>(folder / "capture"));
    return readCapture(files, options, {});
}

Values column(const Capture& capture, std::size_t stream, std::string_view name) {
    const TrackReader& track = *capture.streams.at(stream);
    Values all;
    Values values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, track.info().columnIndex(name), values);
        all.insert(all.end(), values.begin(), values.end());
    }
    return all;
}

const TrackInfo& infoOf(const Capture& capture, std::size_t stream) {
    return capture.streams.at(stream)->info();
}

Texts names(const Capture& capture) {
    Texts all;
    for (const auto& stream : capture.streams) {
        all.push_back(stream->info().name);
    }
    return all;
}

Values timesOf(const Records& records) {
    Values times;
    for (const Record& record : records) {
        times.push_back(record.time);
    }
    return times;
}

bool hasTshark() {
    static const bool found =
        seedFolder() == nullptr && runProgram("sh", {"-c", "command -v tshark"}).status == 0;
    return found;
}

namespace {

/// Tests give tshark 4.0's names, of which later versions have changed some.
std::string asNamedHere(const std::string& words) {
    for (const auto& [old, later] :
         {std::pair<std::string, std::string>("ieee8021cb.seq", "rtag.seqno"),
          {"metamako.tdiff", "metamako.time.diff"},
          {"metamako.srcport", "metamako.src.port"}}) {
        if (words.starts_with(old)) {
            static const std::string fields = runProgram("tshark", {"-G", "fields"}).out;
            return fields.find(later) != std::string::npos ? later + words.substr(old.size())
                                                           : words;
        }
    }
    return words;
}

} // namespace

Texts tsharkField(const std::string& file, const std::string& field, const Texts& options) {
    const TempDir folder;
    writeFile(folder / "capture", file);
    Texts words{"-n", "-r", folder / "capture", "-T", "fields", "-E", "occurrence=f", "-e", field};
    words.insert(words.end(), options.begin(), options.end());
    std::ranges::transform(words, words.begin(), asNamedHere);
    const Finished tshark = runProgram("tshark", words);
    if (tshark.status != 0) {
        throw std::runtime_error(tshark.err);
    }
    Texts values;
    std::istringstream lines(tshark.out);
    for (std::string line; std::getline(lines, line);) {
        if (!line.empty()) {
            values.push_back(line);
        }
    }
    return values;
}

Values numbersOf(const Texts& texts) {
    Values numbers;
    for (std::string text : texts) {
        std::erase(text, '.');
        numbers.push_back(std::stoll(text, nullptr, text.starts_with("0x") ? 16 : 10));
    }
    return numbers;
}

} // namespace takt::test
