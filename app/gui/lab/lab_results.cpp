#include "app/gui/lab/lab_results.h"

#include "app/gui/lab/findings_view.h"
#include "app/gui/lab/live_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "app/gui/shared/tabs.h"
#include "app/gui/shared/window_words.h"
#include "core/tables/margin_advice.h"
#include "core/tables/spike_tables.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTime>

namespace takt::gui {
namespace {

constexpr int mostLogLines = 5000;

QString rehearsalText(const std::vector<lab::Rehearsal>& rehearsals) {
    QStringList lines;
    for (const lab::Rehearsal& each : rehearsals) {
        lines << text("# " + singleLine(each.run) + ", on " + singleLine(each.device) +
                      (each.changes.empty() ? ": no changes" : ""));
        lines << texts(each.changes);
        if (!each.undo.empty()) {
            lines << LabResults::tr("# and afterwards");
        }
        lines << texts(each.undo) << QString();
    }
    return lines.join('\n');
}

} // namespace

LabResults::LabResults(const LabJob& job, QWidget* prompt)
    : QSplitter(Qt::Vertical), tabs_(new QTabWidget), findings_(new FindingsView),
      live_(new LiveView), commands_(new QPlainTextEdit), margin_(new QWidget),
      advice_(plainLabel()), trials_(new TableView(tr("Margin trials"))),
      ranking_(new TableView(tr("Ranking"))), log_(new QPlainTextEdit) {
    commands_->setAccessibleName(tr("Commands"));
    commands_->setReadOnly(true);
    commands_->setFont(fixedFont());
    commands_->setFrameShape(NoFrame);
    advice_->setAccessibleName(tr("Margin advice"));
    advice_->setWordWrap(true);
    advice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* marginLayout = new QVBoxLayout(margin_);
    marginLayout->addWidget(advice_);
    marginLayout->addWidget(trials_, 1);
    log_->setAccessibleName(tr("Log"));
    log_->setPlaceholderText(tr("Each step is logged here."));
    log_->setReadOnly(true);
    log_->setMaximumBlockCount(mostLogLines);

    ranking_->wrapRows();
    ranking_->wrapHeadings();
    tabs_->setAccessibleName(tr("Results"));
    tabs_->addTab(findings_, tr("Findings"));
    tabs_->addTab(live_, tr("Live"));
    showTab(*tabs_, tabs_->addTab(commands_, tr("Commands")), false);
    showTab(*tabs_, tabs_->addTab(ranking_, tr("What mattered")), false);
    showTab(*tabs_, tabs_->addTab(margin_, tr("Margin")), false);
    auto* upper = new QWidget;
    auto* rows = new QVBoxLayout(upper);
    rows->setContentsMargins({});
    rows->addWidget(tabs_, 1);
    rows->addWidget(prompt);
    addWidget(upper);
    addWidget(log_);
    setCollapsible(0, false);
    setStretchFactor(0, 1);
    setSizes({500, 84});

    connect(&job, &LabJob::stepped, this, &LabResults::log);
    connect(&job, &LabJob::failed, this, &LabResults::log);
    connect(&job, &LabJob::planChecked, this, &LabResults::showFindings);
    connect(&job, &LabJob::deviceChecked, this, &LabResults::showFindings);
    connect(&job, &LabJob::rehearsed, this, &LabResults::showCommands);
    connect(&job, &LabJob::ran, this, &LabResults::showOutcome);
    connect(&job, &LabJob::live, this, [this](const lab::Live& now) {
        awaitsFrames_ = false;
        live_->showLive(now);
    });
    connect(&job, &LabJob::ended, this, [this] {
        if (std::exchange(awaitsFrames_, false)) {
            live_->showMessage(tr("It ended before there were frames to show."));
        }
    });
}

void LabResults::log(const QString& words) {
    log_->appendPlainText(QTime::currentTime().toString("HH:mm:ss  ") + inFormWords(words));
}

void LabResults::bringForward(QWidget* page) {
    showTab(*tabs_, tabs_->indexOf(page), true);
    tabs_->setCurrentWidget(page);
}

void LabResults::forgetPlan() {
    findings_->setFindings({});
    for (QWidget* page : std::initializer_list<QWidget*>{commands_, margin_, ranking_}) {
        showTab(*tabs_, tabs_->indexOf(page), false);
    }
    live_->showMessage(tr("Start the plan to see its frames here."));
}

void LabResults::expectFindings() {
    findings_->setPlaceholderText(tr("The findings will be listed here when the check ends."));
    bringForward(findings_);
}

void LabResults::expectFrames() {
    awaitsFrames_ = true;
    live_->showMessage(tr("Waiting for the first frames…"));
    bringForward(live_);
    showTab(*tabs_, tabs_->indexOf(margin_), false);
    showTab(*tabs_, tabs_->indexOf(ranking_), false);
}

void LabResults::showFindings(const std::vector<lab::Finding>& findings) {
    findings_->setFindings(findings);
    log(tr("Checked: %1").arg(countFindings(findings)));
    bringForward(findings_);
}

void LabResults::showCommands(const std::vector<lab::Rehearsal>& rehearsals) {
    commands_->setPlainText(rehearsalText(rehearsals));
    bringForward(commands_);
}

void LabResults::showOutcome(const lab::Outcome& outcome) {
    std::vector<Picked> runs;
    std::ranges::transform(outcome.all(), std::back_inserter(runs),
                           [](const Run& run) { return Picked{run}; });
    if (const Table ranking = rankingTable(runs); !ranking.rows.empty()) {
        ranking_->setTable(ranking);
        bringForward(ranking_);
    }
    for (const Run& run : outcome.runs) {
        for (const Notice& notice : run.state == RunState::complete ? run.notices : Notices()) {
            log(text(run.name + ": " + notice.text));
        }
    }
    const MarginAdvice advice = adviseMargin(outcome.all());
    if (advice.trials.size() > 1) {
        advice_->setText(inWindowWords(texts(advice.words).join('\n')));
        trials_->setTable(marginTable(advice));
        bringForward(margin_);
    }
}

} // namespace takt::gui
