// What cyclictest's text and its JSON have in common.
#pragma once

#include "core/import/results/result.h"

namespace takt {

/// The threads of one run of cyclictest.
class CyclictestThreads {
public:
    static constexpr std::int64_t most = 4096;

    /// `unit` is that of the histogram's bins.
    explicit CyclictestThreads(Nanos unit) : unit_(unit) {}

    /// Adds it if it is new. Throws InputError past the most.
    ToolResult& at(std::int64_t number);
    void keepFirst(std::int64_t count) { all_.erase(all_.lower_bound(count), all_.end()); }
    bool empty() const { return all_.empty(); }

    /// Where the overflows begin is known from a histogram that has even its empty bins, or from
    /// the -h on a command line.
    void takeAllBinsAsPrinted() { allBinsPrinted_ = true; }
    void takeCommandLine(std::string_view line);

    /// `suffix` ends each name.
    void addTo(RunData& data, const std::string& suffix, const ImportOptions& options);

private:
    void placeOverflows(ToolResult& thread, Nanos pastLastBin) const;

    Nanos unit_;
    std::map<std::int64_t, ToolResult> all_;
    bool allBinsPrinted_ = false;
    std::optional<Nanos> histogramEnd_;
};

} // namespace takt
