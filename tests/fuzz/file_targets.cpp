#include "core/import/import_file.h"
#include "core/import/kernel_trace.h"
#include "core/import/preview.h"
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
    if (const std::optional<Spike> spike = readSpike(input)) {
        Nanos end = missing;
        for (const Spike::Slice& slice : spike->slices) {
            expect(end <= slice.from && slice.from < slice.to, "one thing runs at a time");
            end = slice.to;
        }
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
