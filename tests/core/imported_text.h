#pragma once

#include "core/import/import_file.h"
#include "core/model/error.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

#include <fmt/core.h>

namespace takt::test {

inline Run imported(const std::string& text, const ImportOptions& options = {}) {
    const TempDir folder;
    writeFile(folder / "data", text);
    return importFile(folder / "data", options).run;
}

inline const Summary& first(const Run& run) {
    return run.measurements.at(0).summary;
}

inline const Measurement& named(const Run& run, const std::string& name) {
    const auto found = std::ranges::find(run.measurements, name, &Measurement::name);
    if (found == run.measurements.end()) {
        throw std::runtime_error("no measurement is called " + name);
    }
    return *found;
}

/// Their codes, with blanks between.
inline std::string doubtsOf(const Run& run) {
    std::string codes;
    for (const Notice& notice : allNotices(run)) {
        if (notice.isDoubt()) {
            codes += (codes.empty() ? "" : " ") + notice.code;
        }
    }
    return codes;
}

/// `line(n)` for each n from `from` to `to`.
template <typename Line>
std::string linesFor(std::int64_t from, std::int64_t to, Line line) {
    std::string text;
    for (std::int64_t n = from; n <= to; ++n) {
        text += line(n) + "\n";
    }
    return text;
}

} // namespace takt::test
