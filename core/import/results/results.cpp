#include "core/import/results/results.h"

#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {

std::optional<RunData> readToolText(const TextFile& file, const ImportOptions& options) {
    for (TextFormat* read : {readCyclictestJson, readIrtt, readWiresharkCsv, readSockperf,
                             readCyclictest, readHdrHistogram, readPing}) {
        if (std::optional<RunData> data = read(file, options)) {
            return data;
        }
    }
    if (withoutBlankEnds(file.text()).starts_with('{')) {
        throw InputError(
            fmt::format("{} is JSON, but neither cyclictest's nor irtt's.", file.path()));
    }
    return std::nullopt;
}

RunData importResults(InputFile& file, const ImportOptions& options, const Progress& progress) {
    RunData data;
    if (isIsochron(file)) {
        data = readIsochron(file, options, progress);
    } else {
        const TextFile text(file, progress);
        std::optional<RunData> known = readToolText(text, options);
        data = known ? std::move(*known) : readCsv(text, options);
    }
    if (options.filter || options.trailer || options.counter) {
        throw InputError(fmt::format(
            "{} holds results and no frames, so it takes no filter, trailer or counter.",
            file.path()));
    }
    if (file.packingFault()) {
        worsen(data.run, RunState::partial, "cut_file",
               fmt::format("The file {}. Read what came before that.", *file.packingFault()));
    }
    return data;
}

} // namespace takt
