// A report as plain values: made on a worker, and written as PDF or HTML.
#pragma once

#include "app/figures/figure.h"
#include "core/tables/table.h"
#include "core/workbench/history_views.h"

#include <variant>

namespace takt {

struct ReportRequest {
    /// Else it is named for what was measured.
    std::string title;
    /// The user's own words, which come first.
    std::string introduction;
    /// Its position among the runs.
    std::optional<std::size_t> baseline;
};

struct Report {
    struct Heading {
        std::string text;
        int level = 2;
    };
    struct Paragraph {
        std::string text;
    };
    struct List {
        std::vector<std::string> items;
    };
    /// Its position among `figures`.
    struct FigurePlace {
        std::size_t index = 0;
    };
    using Block = std::variant<Heading, Paragraph, List, Table, FigurePlace>;

    std::string title;
    /// The title's heading and the introduction are the first two.
    std::vector<Block> blocks;
    std::vector<Figure> figures;

    /// An empty title leaves it as it is.
    void setWords(const std::string& newTitle, const std::string& introduction);
};

/// Results, caveats, figures, set-up and method. The workspace's saved figures are in it if all
/// their runs are. Throws InputError if no run is measured.
Report makeReport(const Workbench& workbench, std::span<const Picked> runs,
                  const ReportRequest& request, const Progress& progress = {});

/// A monitor's figures, for each of these.
Report historyReport(std::span<const History> histories);

} // namespace takt
