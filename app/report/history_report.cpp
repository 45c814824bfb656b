#include "app/figures/layouts/history_figure.h"
#include "app/report/report.h"
#include "core/model/units.h"

#include <fmt/core.h>

namespace takt {

namespace {

Table withoutColumns(Table table, std::size_t first, std::size_t end) {
    const auto erase = [&](auto& row) {
        row.erase(row.begin() + static_cast<std::ptrdiff_t>(first),
                  row.begin() + static_cast<std::ptrdiff_t>(end));
    };
    erase(table.header);
    std::ranges::for_each(table.rows, erase);
    return table;
}

} // namespace

Report historyReport(std::span<const History> histories) {
    Report report{.subject = "Long-term monitoring",
                  .byline =
                      fmt::format("As of {}. A gap is time that was not measured.",
                                  formatDate(histories.empty() ? timeNow() : histories[0].to))};
    // In two, as one would be wider than a page.
    const Table all = historyTable(histories);
    constexpr std::size_t namingColumns = 2;
    constexpr std::size_t firstOfSecond = 6;
    report.blocks.emplace_back(withoutColumns(all, firstOfSecond, all.header.size()));
    report.blocks.emplace_back(withoutColumns(all, namingColumns, firstOfSecond));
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
