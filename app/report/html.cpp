#include "app/figures/drawing/export.h"
#include "app/report/output.h"
#include "core/workbench/output/output_file.h"

#include <QBuffer>
#include <fmt/core.h>

namespace takt {
namespace {

constexpr const char* styleSheet = R"css(
body { font-family: sans-serif; color: #22262b; background: #fff; }
h1 { font-size: x-large; }
h2 { font-size: large; margin-top: 22px; }
h3 { font-size: medium; margin-top: 14px; }
table { border-collapse: collapse; margin-top: 8px; margin-bottom: 6px; }
th { border-bottom: 1px solid #22262b; font-weight: 600; vertical-align: bottom; }
td { border-bottom: 1px solid #e2e4e7; overflow-wrap: break-word; }
td, th { padding: 2px 7px; }
.note { color: #5b6067; font-size: small; margin-top: 2px; margin-bottom: 2px; }
.alarm { color: #b3261e; font-weight: 600; }
.outcome { width: 100%; }
.outcome td { font-size: large; font-weight: 600; padding: 9px 12px; border: none; }
svg { max-width: 100%; height: auto; }
@media (min-width: 1px) { body { max-width: 52em; margin: 2em auto; padding: 0 1em; } }
)css";

QString escaped(const std::string& text) {
    return QString::fromStdString(singleLine(text)).toHtmlEscaped();
}

QString cellHtml(const TableCell& cell) {
    QString html = escaped(cell.text);
    // A narrow column breaks between figures, and not within one.
    return cell.kind == TableCell::Kind::text
               ? html
               : "<nobr>" + html.replace("/ ", "/</nobr> <nobr>") + "</nobr>";
}

QString tableHtml(const Table& table) {
    QString html;
    if (!table.rows.empty()) {
        const auto align = [&](std::size_t column) {
            return QString(table.rows[0][column].kind == TableCell::Kind::text
                               ? R"( align="left")"
                               : R"( align="right")");
        };
        html = "<table><thead><tr>";
        for (std::size_t column = 0; column < table.header.size(); ++column) {
            html += "<th" + align(column) + ">" + escaped(table.header[column]) + "</th>";
        }
        html += "</tr></thead>\n";
        for (const std::vector<TableCell>& row : table.rows) {
            html += "<tr>";
            for (std::size_t column = 0; column < row.size(); ++column) {
                html += "<td" + align(column) +
                        (row[column].alarming ? R"( class="alarm">)" : ">") +
                        cellHtml(row[column]) + "</td>";
            }
            html += "</tr>\n";
        }
        html += "</table>\n";
    }
    for (const std::string& note : table.notes) {
        html += R"(<p class="note">)" + escaped(note) + "</p>\n";
    }
    return html;
}

QString logoHtml(const QImage& logo) {
    if (logo.isNull()) {
        return {};
    }
    QBuffer png;
    logo.save(&png, "PNG");
    const QSize size = logo.size().scaled(170, 54, Qt::KeepAspectRatio);
    return QString(
               R"(<p align="right"><img alt="Logo" width="%1" height="%2" src="data:image/png;base64,%3"></p>)")
        .arg(size.width())
        .arg(size.height())
        .arg(QString::fromLatin1(png.data().toBase64()));
}

struct BlockHtml {
    const Report& report;
    const std::function<QString(std::size_t)>& figure;

    QString operator()(const Report::Outcome& outcome) const {
        const char* tint = !outcome.result                           ? "#eceef1"
                           : outcome.result == Verdict::Result::pass ? "#d9f0e3"
                           : outcome.result == Verdict::Result::fail ? "#f9dedc"
                                                                     : "#fdf0cf";
        return QString(R"(<table class="outcome" width="100%"><tr><td bgcolor=")") + tint +
               R"(">)" + escaped(outcome.text) + "</td></tr></table>\n";
    }
    QString operator()(const Report::IntroductionPlace&) const {
        return (*this)(Report::Paragraph{report.front.introduction});
    }
    QString operator()(const Report::Heading& heading) const {
        return QString("<h%1>%2</h%1>\n")
            .arg(QString::number(heading.level), escaped(heading.text));
    }
    QString operator()(const Report::Paragraph& paragraph) const {
        QString html;
        for (const QString& line :
             QString::fromStdString(paragraph.text).split('\n', Qt::SkipEmptyParts)) {
            html += "<p>" + escaped(line.toStdString()) + "</p>\n";
        }
        return html;
    }
    QString operator()(const Report::List& list) const {
        QString html = "<ul>\n";
        for (const std::string& item : list.items) {
            html += "<li>" + escaped(item) + "</li>\n";
        }
        return html + "</ul>\n";
    }
    QString operator()(const Table& table) const { return tableHtml(table); }
    QString operator()(const Report::FigurePlace& place) const {
        return "<p>" + figure(place.index) + "</p>\n";
    }
};

} // namespace

bool DrawnReport::drawNext() {
    if (figures.size() == report.figures.size()) {
        return false;
    }
    const Figure& figure = report.figures[figures.size()];
    figures.push_back({figureVectors(figure, FigureFormat::svg), figurePicture(figure)});
    return true;
}

void checkReportPath(const std::string& path) {
    if (const std::string ending = endingOf(path);
        ending != ".pdf" && ending != ".html" && ending != ".htm") {
        throw InputError(
            fmt::format("Cannot tell the format of '{}'. End it in .pdf or .html.", path));
    }
}

QString reportHtml(const Report& report, const std::function<QString(std::size_t)>& figure) {
    QString html = "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>" +
                   escaped(report.title()) + "</title>\n<style>" + styleSheet +
                   "</style></head><body>\n";
    const std::string author(withoutBlankEnds(report.front.author));
    html += logoHtml(report.front.logo) + "<h1>" + escaped(report.title()) + "</h1>\n<p>" +
            escaped((author.empty() ? "" : "By " + author + ". ") + report.byline) + "</p>\n";
    for (const Report::Block& block : report.blocks) {
        html += std::visit(BlockHtml{report, figure}, block);
    }
    return html + "</body></html>\n";
}

void writeReport(const DrawnReport& drawn, const std::string& path, const Progress& progress) {
    checkReportPath(path);
    const auto inlined = [&](std::size_t index) {
        const QByteArray& svg = drawn.figures.at(index).svg;
        return QString::fromUtf8(svg.mid(svg.indexOf("<svg")));
    };
    const QByteArray bytes = endingOf(path) == ".pdf" ? reportPdf(drawn, progress)
                                                      : reportHtml(drawn.report, inlined).toUtf8();
    progress.throwIfCancelled();
    writeWhole(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

} // namespace takt
