#include "core/import/import_file.h"
#include "core/import/preview.h"
#include "core/import/recording.h"
#include "core/import/spikes/spike_records.h"
#include "core/model/error.h"
#include "tests/fuzz/targets.h"

namespace takt::fuzz {

void file(std::string_view input) {
    const MemoryFile saved(input);
    try {
        expectSound(importFile(saved.path(), {}));
    } catch (const Ambiguous&) {
        previewFile(saved.path(), {});
        // What a user might answer.
        const bool odd = input.size() % 2 == 1;
        expectSound(importFile(saved.path(), {.periodNs = 1e6,
                                              .deadlineNs = 1e5,
                                              .unit = odd ? 1 : nanosPerSecond,
                                              .columns = odd ? std::optional("2") : std::nullopt,
                                              .decimalMark = '.'}));
    }
}

void trace(std::string_view input) {
    // A kernel's formats, a zero byte, and then an observer's recording.
    const std::size_t split = std::min(input.find('\0'), input.size());
    SpikeRecords records(
        std::make_shared<TraceLayout>(input.substr(0, split), input.substr(0, split)), "v0");
    Recording recording;
    recording.onOtherRecord = [&](std::uint32_t type, Bytes body) {
        const std::string text(body.begin(), body.end());
        if (const std::size_t at = text.find("flow="); at != std::string::npos) {
            records.watched[std::strtoull(text.c_str() + at + 5, nullptr, 16)] = {
                "stream", 1'000'000, input.size() % 2 == 0};
        }
        Nanos end = missing;
        for (const Spike::Slice& slice : records.take(type, body).value_or(Spike()).slices) {
            expect(end <= slice.from && slice.from < slice.to, "one thing runs at a time");
            end = slice.to;
        }
    };
    input.remove_prefix(std::min(split + 1, input.size()));
    try {
        recording.feed({reinterpret_cast<const std::uint8_t*>(input.data()), input.size()});
    } catch (const BrokenFile&) {
        return;
    }
}

void chunk(std::string_view input) {
    if (input.empty()) {
        return;
    }
    std::vector<std::int64_t> values;
    try {
        unpack({.rows = static_cast<std::uint8_t>(input[0]),
                .bytes = {input.begin() + 1, input.end()}},
               values);
    } catch (const std::invalid_argument&) {
        return;
    }
    const PackedColumn packed = pack(values);
    expect(packed.bytes.size() <= packedSizeLimit(values.size()), "a column keeps to its limit");
    std::vector<std::int64_t> again;
    unpack(packed, again);
    expect(again == values, "a column gives back its values");
}

} // namespace takt::fuzz
