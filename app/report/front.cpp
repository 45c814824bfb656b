// What any report has, whatever it is of.
#include "app/report/report.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <QImageReader>
#include <fmt/format.h>

#include <array>

namespace takt {

std::span<const SectionWords> reportSections() {
    using enum ReportSection;
    static constexpr std::array<SectionWords, 6> all{{{limits, "limits", "Limits"},
                                                      {results, "results", "Results"},
                                                      {causes, "causes", "Causes"},
                                                      {figures, "figures", "Figures"},
                                                      {setup, "setup", "Set-up"},
                                                      {method, "method", "Method"}}};
    return all;
}

QImage readLogo(const std::string& path) {
    const QSize most(900, 300);
    QImageReader reader(QString::fromStdString(path));
    reader.setAutoTransform(true);
    const QImage logo = reader.read();
    if (logo.isNull()) {
        throw InputError(
            fmt::format("Cannot read the logo {}: {}. It must be a picture, such as a PNG.", path,
                        reader.errorString().toStdString()));
    }
    return logo.width() > most.width() || logo.height() > most.height()
               ? logo.scaled(most, Qt::KeepAspectRatio, Qt::SmoothTransformation)
               : logo;
}

std::string Report::title() const {
    return withoutBlankEnds(front.title).empty() ? subject : front.title;
}

void Report::reword(const std::function<std::string(const std::string&)>& words) {
    const auto change = [&](std::string& each) { each = words(each); };
    for (Block& block : blocks) {
        if (auto* outcome = std::get_if<Outcome>(&block)) {
            change(outcome->text);
        } else if (auto* list = std::get_if<List>(&block)) {
            std::ranges::for_each(list->items, change);
        } else if (auto* table = std::get_if<Table>(&block)) {
            std::ranges::for_each(table->notes, change);
            for (std::vector<TableCell>& row : table->rows) {
                std::ranges::for_each(row, change, &TableCell::text);
            }
        }
    }
    for (Figure& figure : figures) {
        std::ranges::for_each(figure.notes, change);
    }
}

void Report::addFigure(Figure figure, const std::string& caption) {
    constexpr double textWidthMm = 174;
    FigureStyle& style = figure.style;
    style.widthMm = std::min(style.widthMm, textWidthMm);
    style.textPoints = std::min(style.textPoints, 8.0);
    style.heightMm.reset();
    // One that moves to the next page then leaves less than half a page empty.
    style.preferredHeightMm = figure.panels.size() > 1 ? 118 : 76;
    figure.caption = fmt::format("Figure {}. {}", figures.size() + 1, singleLine(caption));
    blocks.emplace_back(FigurePlace{figures.size()});
    figures.push_back(std::move(figure));
}

} // namespace takt
