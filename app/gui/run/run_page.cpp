#include "app/gui/run/run_page.h"

#include "app/figures/panels/plotted.h"
#include "app/gui/run/adjust_dialog.h"
#include "app/gui/run/fact_view.h"
#include "app/gui/run/limits_dialog.h"
#include "app/gui/run/run_card.h"
#include "app/gui/run/run_details.h"
#include "app/gui/run/run_plots.h"
#include "app/gui/run/verdict_bar.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "app/gui/shared/save_dialog.h"
#include "app/gui/shared/window_context.h"
#include "app/gui/shared/window_words.h"
#include "core/measure/campaigns.h"
#include "core/measure/verdict/trust.h"
#include "core/model/stops.h"
#include "core/model/text.h"
#include "core/workbench/network_views.h"
#include "core/workbench/output/extract.h"
#include "core/workbench/output/sample_export.h"
#include "core/workbench/output/stream_export.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>

namespace takt::gui {
namespace {

QString whyNoPlots(const Picked& picked) {
    if (!picked.run.measurements.empty()) {
        return picked.measurement().recipe
                   ? QString()
                   : RunPage::tr(
                         "This run is a summary without samples, so there is nothing to plot.");
    }
    if (picked.run.awaitsAnalysis) {
        return RunPage::tr(
            "This run is not analysed yet. Its statistics appear when that is done.\nIf you "
            "cancelled it, View > Look for new runs takes it up again.");
    }
    if (lacksPeriodicStream(picked.run)) {
        return RunPage::tr("No periodic stream was found.\nChoose a stream below to "
                           "measure it against a period of your own.");
    }
    if (picked.run.provenance.pairing) {
        return RunPage::tr("No frames could be paired.");
    }
    return picked.run.state == RunState::running
               ? RunPage::tr("This run is still being made. Its statistics appear when it ends.")
               : RunPage::tr("This run ended before there was anything to measure.");
}

} // namespace

RunPage::RunPage()
    : title_(plainLabel({}, 1.35, QFont::DemiBold)), measurements_(new QComboBox),
      adjust_(new QPushButton(tr("&Adjust…"))), limits_(new QPushButton(tr("L&imits…"))),
      campaign_(new QPushButton(tr("Compare campaign"))), export_(new QPushButton(tr("E&xport"))),
      caveat_(new Banner(Banner::Tone::note)), warnings_(new Banner(Banner::Tone::warning)),
      headline_(new FactView(FactView::Style::headline)), span_(quietLabel()), plots_(new RunPlots),
      details_(new RunDetails), card_(new RunCard({warnings_, caveat_})),
      verdict_(new VerdictBar(limits_)) {
    caveat_->setAccessibleName(tr("Origin"));
    warnings_->setAccessibleName(tr("Warnings"));
    headline_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* rows = new QSplitter(Qt::Vertical);
    rows->setObjectName("details");
    rows->addWidget(plots_);
    rows->addWidget(details_);
    rows->setCollapsible(0, false);
    rows->setStretchFactor(0, 1);

    auto* main = new QWidget;
    auto* layout = new QVBoxLayout(main);
    layout->setContentsMargins(12, 8, 6, 4);
    layout->setSpacing(5);
    layout->addWidget(verdict_);
    layout->addLayout(makeHeading());
    layout->addWidget(headline_);
    layout->addWidget(makeSpanBar());
    layout->addWidget(rows, 1);
    setObjectName("card");
    addWidget(main);
    addWidget(card_);
    setCollapsible(0, false);
    setStretchFactor(0, 1);
    connectParts();
    showNoRun();
}

QLayout* RunPage::makeHeading() {
    title_->setAccessibleName(tr("Run name"));
    title_->setWordWrap(true);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    squeeze(*measurements_, tr("Measurement"), 16);
    adjust_->setToolTip(tr("Change the period, the deadline or the bins, or leave out a warm-up"));
    campaign_->setToolTip(tr("Compare all the runs of this run's campaign"));
    export_->setMenu(new QMenu(export_));
    export_->menu()->addAction(tr("The main p&lot…"), this,
                               [this] { plots_->exportFigure(false); });
    export_->menu()->addAction(tr("The &distribution…"), this,
                               [this] { plots_->exportFigure(true); });
    export_->menu()->addAction(tr("Every &sample…"), this,
                               [this] { exportSamples(Streams::picked); });
    export_->menu()->addAction(tr("Every sample of &every stream…"), this,
                               [this] { exportSamples(Streams::every); });

    QAction* frames = export_->menu()->addAction(tr("The &frames around the spike…"), this,
                                                 [this] { exportSpike("pcap (*.pcap)"); });
    QAction* timeline =
        export_->menu()->addAction(tr("The spike's &timeline, for Perfetto…"), this,
                                   [this] { exportSpike("Trace events (*.json)"); });
    connect(export_->menu(), &QMenu::aboutToShow, frames, [this, frames, timeline] {
        timeline->setEnabled(plots_->hasSpikes());
        frames->setEnabled(picked_.run.provenance.observing
                               ? plots_->hasSpikes()
                               : isMeasured(picked_) && !captureOf(picked_).empty());
    });
    limits_->setToolTip(tr("Judge the run by limits: pass, fail or inconclusive"));
    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 1);
    heading->addWidget(campaign_);
    heading->addWidget(adjust_);
    heading->addWidget(export_);
    return heading;
}

/// Always there, so that the plots do not move under a mouse that is selecting.
QWidget* RunPage::makeSpanBar() {
    span_->setAccessibleName(tr("What the statistics are of"));
    span_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    row->addWidget(measurements_, 3);
    row->addWidget(span_, 2);
    const auto add = [&](const QString& label, const QString& tip, auto slot) {
        auto* button = spanButtons_.emplace_back(new QPushButton(label));
        button->setToolTip(tip);
        connect(button, &QPushButton::clicked, this, slot);
        row->addWidget(button);
    };
    add(tr("&Zoom"), tr("Zoom to the selection"), [this] { plots_->zoomToSelection(); });
    add(tr("&Warm-up"),
        tr("Leave out everything up to the end of the selection. Adjust takes that back."), [this] {
            Adjustment adjustment = picked_.measurement().adjustment();
            adjustment.warmUp = std::max<Nanos>(1, plots_->selectionEnd());
            adjust(this, picked_, adjustment);
        });
    add(tr("&Clear"), tr("Select nothing"), [this] { plots_->clearSelection(); });
    bar->setFixedHeight(
        std::max(spanButtons_.front()->sizeHint().height(), measurements_->sizeHint().height()));
    return bar;
}

void RunPage::connectParts() {
    const auto choose = [this](int index) {
        emit measurementChosen(*picked_.run.id, static_cast<std::size_t>(index));
    };
    connect(measurements_, &QComboBox::activated, this, choose);
    connect(details_, &RunDetails::measurementWanted, this, choose);
    connect(details_, &RunDetails::sampleWanted, plots_, &RunPlots::jumpTo);
    connect(details_, &RunDetails::streamWanted, this, [this](const OtherStream& stream) {
        askToMeasure(this, *picked_.run.id, stream, [this](const Run& run) {
            WindowContext::of(*this).takeRuns({run});
            emit measurementChosen(*run.id, run.measurements.size() - 1);
        });
    });
    connect(details_, &RunDetails::foldWanted, plots_, &RunPlots::showFolded);
    connect(details_, &RunDetails::spikeWanted, plots_, &RunPlots::showSpike);
    connect(plots_, &RunPlots::loaded, this,
            [this](const Series& series) { details_->showSpikes(series.spikes); });
    connect(limits_, &QPushButton::clicked, this, &RunPage::offerLimits);
    connect(adjust_, &QPushButton::clicked, this, &RunPage::offerAdjusting);
    connect(campaign_, &QPushButton::clicked, this, &RunPage::campaignWanted);
    connect(plots_, &RunPlots::changed, this,
            [this] { export_->setEnabled(plots_->hasFigures()); });
    connect(plots_, &RunPlots::summarised, this,
            [this](const Measurement& part, const QString& span, const WorstFrames& worst) {
                showPart(&part, span);
                details_->showPart(part, worst);
            });
}

void RunPage::showNoRun() {
    finishTyping();
    picked_ = {};
    listing_.abandon();
    title_->clear();
    span_->clear();
    for (QWidget* part : std::initializer_list<QWidget*>{verdict_, headline_, measurements_,
                                                         campaign_, details_, card_}) {
        part->hide();
    }
    std::ranges::for_each(spanButtons_, &QWidget::hide);
    adjust_->setEnabled(false);
    limits_->setEnabled(false);
    plots_->showMessage(
        tr("Choose a run in the list. To get one, open a capture or go to the Lab page."));
}

void RunPage::showRun(const Picked& picked) {
    const bool sameSamples = picked.index == picked_.index &&
                             picked.run.limits == picked_.run.limits &&
                             hasSameSamples(picked_.run, picked.run);
    picked_ = picked;
    showLabels();
    if (sameSamples) {
        plots_->relabel(picked_);
    } else {
        showMeasurement();
    }
}

void RunPage::showLabels() {
    title_->setText(text(runLabel(picked_.run)));
    campaign_->setVisible(isOfCampaign(picked_.run));
    verdict_->showRun(picked_);
    verdict_->show();
    card_->showRun(picked_);
    card_->show();
}

void RunPage::showMeasurement() {
    const Run& run = picked_.run;
    const bool measured = !run.measurements.empty();
    measurements_->clear();
    for (const Measurement& each : run.measurements) {
        measurements_->addItem(text(measurementTitle(each)));
    }
    measurements_->setCurrentIndex(static_cast<int>(picked_.index));
    measurements_->setVisible(measured);
    headline_->setVisible(measured);
    limits_->setEnabled(measured);
    std::vector<std::string> notes{originCaveat(run)};
    if (measured) {
        if (picked_.measurement().backing() == Backing::histogram) {
            notes.push_back("There is no time plot. " + whyNotAlong(picked_.measurement()));
        }
        std::ranges::copy(adjustmentNotes(picked_.measurement()), std::back_inserter(notes));
    }
    caveat_->setMessages(notes);
    QStringList warnings = texts(textsOf(noticesAbout(picked_)));
    std::ranges::transform(warnings, warnings.begin(),
                           [](const QString& each) { return inFormWords(each); });
    warnings_->setMessages(warnings);
    showPart(picked_.run.measurements.empty() ? nullptr : &picked_.measurement(), {});
    details_->showRun(picked_);
    details_->show();
    listStreams();

    const QString obstacle = whyNoPlots(picked_);
    adjust_->setEnabled(obstacle.isEmpty());
    obstacle.isEmpty() ? plots_->showRun(picked_) : plots_->showMessage(obstacle);
}

void RunPage::showPart(const Measurement* part, const QString& span) {
    for (QPushButton* button : spanButtons_) {
        button->setVisible(!span.isEmpty());
    }
    span_->clear();
    if (part == nullptr) {
        return;
    }
    const Measurement& measurement = *part;
    std::vector<Fact> facts = headlineFacts(measurement);
    if (!span.isEmpty()) {
        // Loss and order are known only of the whole.
        std::erase_if(facts, [](const Fact& each) { return !each.known; });
        const std::string count = formatCount(measurement.summary.statistics.count.value_or(0));
        facts.push_back({"Samples", count, count, "Those in the selected span."});
    }
    headline_->setFacts(facts);
    span_->setText((measurement.metric == Metric::timeIntervalError
                        ? tr("Time interval error of %1")
                        : tr("Statistics of %1"))
                       .arg(!span.isEmpty()           ? span
                            : isOneOfCapture(picked_) ? tr("the whole stream")
                                                      : tr("the whole run")));
    span_->setForegroundRole(span.isEmpty() ? quietRole : QPalette::Link);
}

void RunPage::listStreams() {
    listing_.abandon();
    if ((!picked_.run.campaign || picked_.run.provenance.observing) &&
        picked_.run.state != RunState::running) {
        listing_.start(
            [workbench = WindowContext::of(*this).workbench(), run = picked_.run](const Progress&) {
                const std::optional<Network> log =
                    isOfCapture(run) ? std::nullopt : workbench.network(run);
                return std::pair(workbench.otherStreams(run),
                                 log && log->isLog ? logEventTable(*log) : Table());
            },
            [this](std::pair<std::vector<OtherStream>, Table> found) {
                details_->showStreams(picked_, std::move(found.first));
                details_->showEvents(std::move(found.second));
            });
    }
}

void RunPage::finishTyping() {
    card_->save(true);
}

void RunPage::offerExport() {
    if (export_->isEnabled()) {
        export_->menu()->popup(export_->mapToGlobal(export_->rect().bottomLeft()));
        export_->menu()->setActiveAction(export_->menu()->actions().front());
    }
}

void RunPage::offerAdjusting() {
    if (adjust_->isEnabled()) {
        askToAdjust(this, picked_);
    }
}

void RunPage::offerLimits() {
    if (limits_->isEnabled()) {
        askForLimits(this, picked_);
    }
}

void RunPage::exportSpike(const QString& format) {
    WindowContext& context = WindowContext::of(*this);
    askWhereToSave(this, tr("Save the spike"), text(picked_.run.name + " spike"), {format},
                   [&context, picked = picked_,
                    frame = plots_->hasSpikes() ? plots_->spikeFrame()
                                                : plots_->frame()](const QString& path) {
                       context.perform(tr("Reading the capture"), [&context, picked, frame, path,
                                                                   workbench = context.workbench()](
                                                                      const Progress& progress) {
                           const Extracted made = extractFrames(workbench, picked, {.frame = frame},
                                                                path.toStdString(), progress);
                           return [&context, path, made] {
                               context.say(tr("Wrote what is around frame %1 to %2")
                                               .arg(text(formatCount(made.frame)), path));
                           };
                       });
                   });
}

void RunPage::exportSamples(Streams streams) {
    WindowContext& context = WindowContext::of(*this);
    if (!isMeasured(picked_)) {
        context.say(tr("Choose a run that has samples."));
        return;
    }
    askWhereToSave(
        this, tr("Export every sample"), text(picked_.run.name), {"CSV (*.csv)"},
        [&context, streams, picked = picked_](const QString& path) {
            context.perform(tr("Writing samples"), [&context, streams, picked, path,
                                                    workbench = context.workbench()](
                                                       const Progress& progress) {
                const std::int64_t count =
                    streams == Streams::every
                        ? exportStreams(workbench, {&picked, 1}, streams, path.toStdString(),
                                        progress)
                        : takt::exportSamples(workbench, picked, path.toStdString(), progress);
                return [&context, path, count] {
                    context.say(tr("Wrote %1 to %2").arg(text(formatCount(count, "sample")), path));
                };
            });
        });
}

} // namespace takt::gui
