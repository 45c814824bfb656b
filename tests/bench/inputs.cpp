#include "tests/bench/inputs.h"

#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/process.h"

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <random>
#include <unistd.h>
#include <wire/frame.h>

namespace takt::test {

std::int64_t usualFrames() {
    const char* given = std::getenv("TAKTLAB_BENCH_FRAMES");
    return given != nullptr ? std::stoll(given) : 10'800'000;
}

void generate(const std::string& path, const Generated& form) {
    constexpr std::int64_t second = 1000 * millisecond;
    constexpr std::uint64_t marker = 0x1122334455667788;
    std::string frame = udpFrame(7788, probePayload(marker, 0, 0));
    frame = udpFrame(7788, probePayload(marker, 0, 0) + std::string(92 - frame.size(), '\0'));
    const auto fileOf = [&](const Records& records) {
        return form.pcapng ? pcapngSection(records) : pcapFile(records);
    };
    // One record is written again and again with other numbers, as building each takes minutes.
    const std::string head = fileOf({});
    std::string record = fileOf({{today, frame}}).substr(head.size());
    const std::size_t streamAt = record.find(bytesOf(marker, 8));
    const auto put = [&](std::size_t at, auto value) {
        std::memcpy(&record[at], &value, sizeof value);
    };
    const auto putBig = [&](std::size_t at, std::int64_t value) {
        put(at, __builtin_bswap64(static_cast<std::uint64_t>(value)));
    };

    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    std::string batch = head;
    std::mt19937_64 random(1);
    for (std::int64_t index = 0; index < form.frames; ++index) {
        const std::int64_t cycle = index / form.streams;
        const std::int64_t stream = index % form.streams;
        const std::int64_t intended =
            today + (cycle * std::max(form.streams, 1000) + stream) * 1000;
        const std::int64_t time = intended + form.delayNs +
                                  (cycle % 5000 == 2500 ? 20'000 : std::int64_t(random() % 400));
        put(form.pcapng ? 12 : 0,
            static_cast<std::uint32_t>(form.pcapng ? time >> 32 : time / second));
        put(form.pcapng ? 16 : 4, static_cast<std::uint32_t>(form.pcapng ? time : time % second));
        putBig(streamAt, stream + 1);
        putBig(streamAt + TAKT_FRAME_AT_SEQUENCE - TAKT_FRAME_AT_STREAM, cycle);
        putBig(streamAt + TAKT_FRAME_AT_INTENDED - TAKT_FRAME_AT_STREAM, intended);
        for (std::size_t at = 0; form.unknown && at < 48; at += 8) {
            put(streamAt - TAKT_FRAME_AT_STREAM + at, random());
        }
        batch += record;
        if (batch.size() > 1'000'000 || index + 1 == form.frames) {
            file << batch;
            batch.clear();
        }
    }
    file.close();
    // Or the kernel would be writing it out during the measurement.
    sync();
}

void Timed::run(const std::vector<std::string>& command) {
    std::vector<std::string> words{"-f", "peak %M"};
    words.insert(words.end(), command.begin(), command.end());
    Finished finished;
    seconds.push_back(
        secondsFor([&] { finished = runProgram("time", words, std::chrono::hours(1)); }));
    INFO(finished.err);
    REQUIRE(finished.status == 0);
    megabytes = std::max(
        megabytes, std::stod(finished.err.substr(finished.err.rfind("peak ") + 5)) * 1024 / 1e6);
    out = finished.out;
}

double Timed::median() const {
    std::vector<double> sorted = seconds;
    std::ranges::sort(sorted);
    return sorted[sorted.size() / 2];
}

void reportRatio(const std::string& work, double ours, const std::string& peer, double theirs,
                 const std::string& unit) {
    fmt::print("{}: {:.3g} {}; {}: {:.3g} {}; ratio {:.2f}\n", work, ours, unit, peer, theirs, unit,
               ours / theirs);
}

} // namespace takt::test
