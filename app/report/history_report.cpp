#include "app/figures/layouts/history_figure.h"
#include "app/report/report.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {

Report historyReport(std::span<const History> histories) {
    Report report{.subject = "Long-term monitoring",
                  .byline =
                      fmt::format("As of {}. A gap is time that was not measured.",
                                  formatDate(histories.empty() ? timeNow() : histories[0].to))};
    report.blocks.emplace_back(historyTable(histories));
    for (const History& history : histories) {
        report.blocks.emplace_back(
            Report::Heading{history.label() + ". " + spanTitle(history.to - history.from)});
        if (history.windows.empty()) {
            report.blocks.emplace_back(Report::Paragraph{"Nothing was measured."});
            continue;
        }
        report.addFigure(historyFigure(history, 700), "The worst value over time");
        report.blocks.emplace_back(changeTable(history));
        report.addFigure(historyHistogram(history), "All the samples of that time");
    }
    return report;
}

} // namespace takt
