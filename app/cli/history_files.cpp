#include "app/cli/history_files.h"

#include "app/cli/off_screen.h"
#include "app/report/output.h"
#include "core/workbench/output/output_file.h"

namespace takt::cli {

void HistoryFiles::declare(Arguments& arguments) {
    arguments.option(
        "--html", "FILE",
        [this](const std::string& path) {
            checkReportPath(path);
            const OutputFile possible(path);
            html_ = path;
        },
        "Write the plots as one static page");
    arguments.option(
        "--prometheus", "FILE",
        [this](const std::string& path) {
            const OutputFile possible(path);
            prometheus_ = path;
        },
        "Write the latest statistics as a Prometheus text file");
}

void HistoryFiles::write(std::span<const History> histories) const {
    if (prometheus_) {
        writeWhole(*prometheus_, prometheusText(histories));
    }
    if (html_) {
        DrawnReport drawn{historyReport(histories)};
        offScreen([&] {
            while (drawn.drawNext()) {
            }
            writeReport(drawn, *html_);
        });
    }
}

} // namespace takt::cli
