#include "core/import/results/results.h"

#include "core/import/results/formats.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt {

std::string runSuffix(std::size_t index, std::size_t runs) {
    return runs > 1 ? fmt::format(", run {}", index + 1) : "";
}

std::optional<RunData> readToolText(const TextFile& file, const ImportOptions& options) {
    for (TextFormat* read :
         {readCyclictestJson, readIrtt, readWiresharkCsv, readLinuxptp, readRtla, readRtcTestbench,
          readSockperf, readCyclictest, readHdrHistogram, readPing}) {
        if (std::optional<RunData> data = read(file, options)) {
            return data;
        }
    }
    refuseUnreadText(file);
    if (withoutBlankEnds(file.head()).starts_with('{')) {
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
        if (text.endsInZeros()) {
            worsen(data.run, RunState::partial, "cut_file",
                   "The file ends in zero bytes, as one does that was being written when its "
                   "machine stopped. Read what came before them. Run the test again.");
        }
    }
    if (options.filter || options.trailer || options.counter) {
        throw InputError(fmt::format(
            "{} holds results and no frames, so it takes no filter, trailer or counter.",
            file.path()));
    }
    if (file.packingFault()) {
        worsen(data.run, RunState::partial, "cut_file",
               fmt::format("The file {}. Read what came before that. Import a whole copy.",
                           *file.packingFault()));
    }
    return data;
}

} // namespace takt
