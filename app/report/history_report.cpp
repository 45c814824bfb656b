#include "app/figures/layouts/history_figure.h"
#include "app/report/report.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {

Report historyReport(std::span<const History> histories) {
    Report report{.blocks = {{}, {}}};
    report.setWords("Long-term monitoring",
                    fmt::format("As of {}. A gap is time that was not measured.",
                                formatDate(histories.empty() ? timeNow() : histories[0].to)));
    report.blocks.emplace_back(historyTable(histories));
    const auto add = [&](Figure figure) {
        figure.style.textPoints = 8;
        report.blocks.emplace_back(Report::FigurePlace{report.figures.size()});
        report.figures.push_back(std::move(figure));
    };
    for (const History& history : histories) {
        report.blocks.emplace_back(
            Report::Heading{history.label() + ". " + spanTitle(history.to - history.from)});
        if (history.windows.empty()) {
            report.blocks.emplace_back(Report::Paragraph{"Nothing was measured."});
            continue;
        }
        add(historyFigure(history, 700));
        report.blocks.emplace_back(changeTable(history));
        add(historyHistogram(history));
    }
    return report;
}

} // namespace takt
