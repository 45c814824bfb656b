// A report as plain values: made on a worker, and written as PDF or HTML.
#pragma once

#include "app/figures/figure.h"
#include "core/measure/verdict/verdict.h"
#include "core/tables/table.h"
#include "core/workbench/history_views.h"

#include <QImage>

#include <set>
#include <variant>

namespace takt {

/// Those that can be left out. The verdict, the summary and the caveats cannot.
enum class ReportSection { limits, results, causes, figures, setup, method };

struct SectionWords {
    ReportSection section;
    /// As `--sections` takes it.
    const char* key;
    const char* title;
};

std::span<const SectionWords> reportSections();

/// What the user adds. It can change without making the report again.
struct ReportFront {
    /// Else it is named for what was measured.
    std::string title;
    std::string author;
    /// It follows the summary.
    std::string introduction;
    QImage logo;
};

/// Throws InputError unless it is a picture.
QImage readLogo(const std::string& path);

struct ReportRequest {
    ReportFront front;
    /// Its position among the runs.
    std::optional<std::size_t> baseline;
    std::set<ReportSection> leftOut;
    /// The bytes of the frames around each observed run's worst cycle.
    bool payloads = false;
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
    /// Of all the runs. Empty if none has limits.
    struct Outcome {
        std::optional<Verdict::Result> result;
        std::string text;
    };
    struct IntroductionPlace {};
    /// Its position among `figures`.
    struct FigurePlace {
        std::size_t index = 0;
    };
    using Block =
        std::variant<Heading, Paragraph, List, Table, Outcome, IntroductionPlace, FigurePlace>;

    ReportFront front;
    /// What was measured, and the line under the title.
    std::string subject;
    std::string byline;
    std::vector<Block> blocks;
    std::vector<Figure> figures;

    std::string title() const;
    /// Changes each sentence that Taktlab wrote in its blocks.
    void reword(const std::function<std::string(const std::string&)>& words);
    /// With the next number, at the size of a page.
    void addFigure(Figure figure, const std::string& caption);
};

/// The workspace's saved figures are in it if all their runs are. Throws InputError if no run is
/// measured.
Report makeReport(const Workbench& workbench, std::span<const Picked> runs,
                  const ReportRequest& request, const Progress& progress = {});

/// A monitor's figures, for each of these.
Report historyReport(std::span<const History> histories);

} // namespace takt
