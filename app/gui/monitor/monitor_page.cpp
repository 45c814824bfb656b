#include "app/gui/monitor/monitor_page.h"

#include "app/figures/layouts/history_figure.h"
#include "app/gui/run/fact_view.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/save_dialog.h"
#include "app/gui/shared/table_view.h"
#include "app/gui/shared/window_context.h"
#include "app/report/output.h"
#include "core/model/text.h"
#include "core/workbench/history_views.h"
#include "core/workbench/workbench.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QTimer>

namespace takt::gui {
namespace {

constexpr std::chrono::seconds refreshInterval(30);

/// A figure at a time, so that the window stays alive between them.
void drawAndWrite(WindowContext& context, QObject* owner, const std::shared_ptr<DrawnReport>& drawn,
                  const QString& path) {
    if (drawn->drawNext()) {
        QTimer::singleShot(0, owner, [&context, owner, drawn, path] {
            drawAndWrite(context, owner, drawn, path);
        });
        return;
    }
    context.perform(
        MonitorPage::tr("Writing the page"), [&context, drawn, path](const Progress& progress) {
            writeReport(*drawn, path.toStdString(), progress);
            return [&context, path] { context.say(MonitorPage::tr("Wrote %1").arg(path)); };
        });
}

} // namespace

MonitorPage::MonitorPage()
    : names_(new QComboBox), spans_(new QComboBox), worst_(new QPushButton(tr("&Worst run"))),
      export_(new QPushButton(tr("E&xport…"))), headline_(new FactView(FactView::Style::headline)),
      maxima_(new FigureView(tr("Maxima"))),
      histogram_(new FigureView(tr("Histogram of the history"))),
      changes_(new TableView(tr("Changes"))) {
    headline_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    changes_->setMaximumHeight(110);
    auto* plots = new QHBoxLayout;
    plots->addWidget(maxima_, 2);
    plots->addWidget(histogram_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 12, 4);
    layout->addLayout(makeHeading());
    layout->addWidget(headline_);
    layout->addLayout(plots, 1);
    layout->addWidget(changes_);

    for (LatestJob* job : {&reading_, &drawing_}) {
        connect(job, &LatestJob::failed, maxima_, &FigureView::showMessage);
    }
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &MonitorPage::refresh);
    timer->start(refreshInterval);
    showChosen();
    maxima_->showMessage(tr("Reading…"));
}

QLayout* MonitorPage::makeHeading() {
    squeeze(*names_, tr("History"), 28);
    spans_->setAccessibleName(tr("Time shown"));
    for (const auto& span : historySpans()) {
        spans_->addItem(text(spanTitle(span.second)), qint64{span.second});
    }
    worst_->setToolTip(tr("Look into the run that has the maximum of maxima"));
    export_->setToolTip(tr("Save every history's plots as one static page"));
    connect(names_, &QComboBox::activated, this, &MonitorPage::showChosen);
    connect(spans_, &QComboBox::activated, this, &MonitorPage::showChosen);
    connect(worst_, &QPushButton::clicked, this,
            [this] { emit runWanted(chosen()->worstRun.value()); });
    connect(export_, &QPushButton::clicked, this, &MonitorPage::offerExport);
    auto* heading = new QHBoxLayout;
    heading->addWidget(names_);
    heading->addWidget(spans_);
    heading->addStretch(1);
    heading->addWidget(worst_);
    heading->addWidget(export_);
    return heading;
}

void MonitorPage::showEvent(QShowEvent*) {
    refresh();
}

void MonitorPage::refresh() {
    if (isVisible() && !reading_.busy()) {
        reading_.start(
            [workbench = WindowContext::of(*this).workbench()](const Progress& progress) {
                return workbench.histories(everySpan(), timeNow(), {}, progress);
            },
            [this](std::vector<History> histories) { take(std::move(histories)); });
    }
}

void MonitorPage::take(std::vector<History> histories) {
    histories_ = std::move(histories);
    // Only added to, so that an open list stays as it is.
    for (const History& each : histories_) {
        if (names_->findText(text(each.name)) < 0) {
            names_->addItem(text(each.name));
        }
    }
    showChosen();
    emit refreshed();
}

const History* MonitorPage::chosen() const {
    const auto found = std::ranges::find_if(histories_, [this](const History& each) {
        return text(each.name) == names_->currentText() &&
               each.to - each.from == spans_->currentData().toLongLong();
    });
    return found != histories_.end() ? &*found : nullptr;
}

void MonitorPage::showChosen() {
    const History* history = chosen();
    const bool measured = history != nullptr && !history->windows.empty();
    for (QWidget* part : std::initializer_list<QWidget*>{names_, spans_, worst_, export_}) {
        part->setVisible(!histories_.empty());
    }
    worst_->setEnabled(measured);
    headline_->setVisible(measured);
    histogram_->setVisible(measured);
    changes_->setVisible(measured && !history->changes.empty());
    drawing_.abandon();
    if (!measured && history != nullptr && history->runs > 0) {
        maxima_->showMessage(tr("This time has %1, but no samples. Each run's page says why.")
                                 .arg(text(formatCount(history->runs, "run"))));
        return;
    }
    if (!measured) {
        maxima_->showMessage(
            history != nullptr
                ? tr("Nothing was measured in this time. Choose a longer one, or see whether the "
                     "monitor is running.")
                : tr("Nothing is monitored in this workspace yet.\n\nOn the Lab page, give a plan "
                     "a schedule and check it.\nThen choose Lab > Monitor on its schedule."));
        return;
    }
    headline_->setFacts(historyFacts(*history));
    changes_->setTable(changeTable(*history));
    drawing_.start(
        [history = *history, columns = std::max(300, maxima_->width())](const Progress&) {
            return std::pair(historyFigure(history, columns), historyHistogram(history));
        },
        [this](std::pair<Figure, Figure> figures) {
            maxima_->showFigure(std::move(figures.first));
            histogram_->showFigure(std::move(figures.second));
        });
}

void MonitorPage::offerExport() {
    if (histories_.empty()) {
        return;
    }
    askWhereToSave(
        this, tr("Save the plots"), tr("Long-term monitoring"), {"HTML (*.html)", "PDF (*.pdf)"},
        [this, &context = WindowContext::of(*this)](const QString& path) {
            context.perform(tr("Making the plots"), [this, &context, path,
                                                     histories = histories_](const Progress&) {
                return [this, &context, path,
                        drawn = std::make_shared<DrawnReport>(historyReport(histories))] {
                    drawAndWrite(context, this, drawn, path);
                };
            });
        });
}

} // namespace takt::gui
