#include "app/gui/run/run_page.h"

#include "app/gui/run/fact_view.h"
#include "app/gui/run/run_details.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "core/model/text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>

namespace takt::gui {
namespace {

constexpr std::size_t mostStreamsListed = 12;

QString describeUnmeasured(const std::vector<OtherStream>& streams) {
    QString words = RunPage::tr("No periodic stream was found in this file.");
    if (!streams.empty()) {
        words += RunPage::tr("\nTo measure its streams all the same, give a period in "
                             "File > Open with options.\n");
    }
    for (std::size_t index = 0; index < std::min(streams.size(), mostStreamsListed); ++index) {
        words +=
            text("\n" + streams[index].name + ": " + formatCount(streams[index].frames, "frame"));
    }
    if (streams.size() > mostStreamsListed) {
        words += RunPage::tr("\nand %1 more").arg(streams.size() - mostStreamsListed);
    }
    return words;
}

} // namespace

RunPage::RunPage(Workbench workbench)
    : workbench_(std::move(workbench)), title_(plainLabel({}, 1.35, QFont::DemiBold)),
      measurements_(new QComboBox), along_(new QComboBox), distribution_(new QComboBox),
      campaign_(new QPushButton(tr("Compare campaign"))), export_(new QPushButton(tr("Export"))),
      caveat_(new Banner(Banner::Tone::note)), warnings_(new Banner(Banner::Tone::warning)),
      headline_(new FactView(FactView::Style::headline)), details_(new RunDetails),
      timePlot_(new FigureView), histogram_(new FigureView) {
    caveat_->setAccessibleName(tr("Origin"));
    warnings_->setAccessibleName(tr("Warnings"));
    timePlot_->setAccessibleName(tr("Time plot"));
    timePlot_->setStatusTip(tr("The wheel zooms, dragging pans, and a double click shows the whole "
                               "run. Rings mark the highest and lowest sample in view."));
    histogram_->setAccessibleName(tr("Histogram"));

    auto* plots = new QSplitter;
    plots->setChildrenCollapsible(false);
    for (FigureView* view : {timePlot_, histogram_}) {
        view->hideCaptions();
        plots->addWidget(view);
        connect(view, &FigureView::changed, this, [this] {
            export_->setEnabled(timePlot_->figure() != nullptr && histogram_->figure() != nullptr);
        });
    }
    plots->setSizes({6000, 4000});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 10, 14, 12);
    layout->setSpacing(10);
    layout->addLayout(makeHeading());
    layout->addWidget(caveat_);
    layout->addWidget(warnings_);
    layout->addWidget(headline_);
    layout->addWidget(plots, 1);
    layout->addWidget(details_);

    connect(details_, &RunDetails::measurementWanted, this, &RunPage::chooseMeasurement);
    connect(&loading_, &LatestJob::failed, this, &RunPage::showInsteadOfPlots);
    connect(&loading_, &LatestJob::progressed, this, [this](int percent) {
        timePlot_->showMessage(tr("Reading the samples… %1 %").arg(percent));
    });
    measurements_->hide();
    campaign_->hide();
    details_->hide();
    showInsteadOfPlots(tr("There are no runs yet. Open a capture, or make one on the Lab page."));
}

QLayout* RunPage::makeHeading() {
    title_->setAccessibleName(tr("Run name"));
    title_->setWordWrap(true);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    measurements_->setAccessibleName(tr("Measurement"));
    measurements_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    measurements_->setMinimumContentsLength(20);
    connect(measurements_, &QComboBox::activated, this, &RunPage::chooseMeasurement);

    along_->setAccessibleName(tr("Horizontal axis"));
    along_->addItems({tr("Against time"), tr("Against frame number")});
    connect(along_, &QComboBox::activated, this, &RunPage::showTimePlot);
    distribution_->setAccessibleName(tr("Distribution"));
    distribution_->addItems({tr("Histogram"), tr("Percentiles")});
    connect(distribution_, &QComboBox::activated, this, &RunPage::showDistribution);
    campaign_->setToolTip(tr("Compare all the runs of this run's campaign"));
    connect(campaign_, &QPushButton::clicked, this, &RunPage::campaignWanted);

    auto* menu = new QMenu(export_);
    menu->addAction(tr("&Time plot…"), this,
                    [this] { timePlot_->askAndExport(title_->text() + " time"); });
    QAction* other = menu->addAction(tr("&Histogram…"), this, [this] {
        histogram_->askAndExport(title_->text() + " " + distribution_->currentText().toLower());
    });
    connect(distribution_, &QComboBox::currentTextChanged, other,
            [other](const QString& kind) { other->setText("&" + kind + "…"); });
    export_->setMenu(menu);

    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 3);
    heading->addWidget(measurements_, 3);
    heading->addWidget(along_);
    heading->addWidget(distribution_);
    heading->addWidget(campaign_);
    heading->addWidget(export_);
    return heading;
}

void RunPage::chooseMeasurement(int index) {
    measurements_->setCurrentIndex(index);
    series_.picked.index = static_cast<std::size_t>(index);
    showMeasurement();
    emit measurementChosen(*series_.picked.run.id, series_.picked.index);
}

void RunPage::showRun(const Picked& picked) {
    series_ = {picked};
    const Run& run = picked.run;
    title_->setText(text(runLabel(run)));
    caveat_->setMessages({originCaveat(run)});
    campaign_->setVisible(run.tags.contains("campaign"));
    measurements_->clear();
    for (const Measurement& each : run.measurements) {
        measurements_->addItem(text(measurementTitle(each)));
    }
    measurements_->setCurrentIndex(static_cast<int>(picked.index));
    measurements_->setVisible(!run.measurements.empty());
    headline_->setVisible(!run.measurements.empty());
    details_->show();
    if (run.measurements.empty()) {
        showUnmeasured();
    } else {
        showMeasurement();
    }
}

void RunPage::offerExport() {
    if (export_->isEnabled()) {
        export_->menu()->popup(export_->mapToGlobal(export_->rect().bottomLeft()));
    }
}

void RunPage::showUnmeasured() {
    const Run& run = series_.picked.run;
    warnings_->setMessages(run.warnings);
    details_->showRun(series_.picked);
    if (!lacksPeriodicStream(run)) {
        loading_.abandon();
        showInsteadOfPlots(
            run.state == RunState::running
                ? tr("This run is still being made. Its figures appear when it ends.")
                : tr("This run ended before there was anything to measure."));
        return;
    }
    showInsteadOfPlots(describeUnmeasured({}));
    loading_.start(
        [workbench = workbench_, run](const Progress&) { return workbench.otherStreams(run); },
        [this](const auto& streams) { showInsteadOfPlots(describeUnmeasured(streams)); });
}

void RunPage::showMeasurement() {
    const Measurement& measurement = series_.picked.measurement();
    std::vector<std::string> warnings = series_.picked.run.warnings;
    warnings.insert(warnings.end(), measurement.summary.warnings.begin(),
                    measurement.summary.warnings.end());
    warnings_->setMessages(warnings);
    headline_->setFacts(headlineFacts(measurement));
    details_->showRun(series_.picked);

    series_.samples.reset();
    if (!measurement.recipe) {
        loading_.abandon();
        showInsteadOfPlots(
            tr("This run is a summary without samples, so there is nothing to plot."));
        return;
    }
    timePlot_->showMessage({});
    histogram_->showMessage({});
    histogram_->show();
    along_->setEnabled(true);
    distribution_->setEnabled(true);
    loading_.start([workbench = workbench_, picked = series_.picked](
                       const Progress& progress) { return workbench.load(picked, progress); },
                   [this](Series series) {
                       series_ = std::move(series);
                       showTimePlot();
                       showDistribution();
                   });
}

void RunPage::showTimePlot() {
    if (series_.samples) {
        timePlot_->showSeries({series_},
                              {.kind = FigureKind::time,
                               .along = along_->currentIndex() == 0 ? Along::time : Along::frame});
    }
}

void RunPage::showDistribution() {
    if (series_.samples) {
        const bool histogram = distribution_->currentIndex() == 0;
        histogram_->showSeries(
            {series_}, {.kind = histogram ? FigureKind::histogram : FigureKind::percentile});
    }
}

void RunPage::showInsteadOfPlots(const QString& message) {
    timePlot_->showMessage(message);
    histogram_->showMessage({});
    histogram_->hide();
    along_->setEnabled(false);
    distribution_->setEnabled(false);
}

} // namespace takt::gui
