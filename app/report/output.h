#pragma once

#include "app/report/report.h"

#include <QByteArray>
#include <QPicture>
#include <QString>

#include <functional>

namespace takt {

/// A report with its figures drawn, which any thread may write.
struct DrawnReport {
    struct Drawing {
        QByteArray svg;
        /// For PDF, where Qt would turn an SVG's text into outlines.
        QPicture picture;
    };

    Report report;
    std::vector<Drawing> figures;

    /// On the QApplication's thread, one figure at a time. False once all are drawn.
    bool drawNext();
};

/// Throws InputError unless it ends in .pdf or .html.
void checkReportPath(const std::string& path);

/// If it fails, an old file of that name is left as it was.
void writeReport(const DrawnReport& drawn, const std::string& path, const Progress& progress = {});

/// In the part of HTML that Qt's text documents know too. `figure` gives what stands for one.
QString reportHtml(const Report& report, const std::function<QString(std::size_t)>& figure);
QByteArray reportPdf(const DrawnReport& drawn, const Progress& progress);

} // namespace takt
