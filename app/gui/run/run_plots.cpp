#include "app/gui/run/run_plots.h"

#include "app/figures/plot_kinds.h"
#include "app/gui/figure/figure_dialog.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"
#include "core/tables/round_trip_tables.h"
#include "core/workbench/responders.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollArea>
#include <QStandardItemModel>

namespace takt::gui {
namespace {

constexpr std::size_t worstListed = 50;

/// It shows the samples that the page holds, along the run, so a span of it can be selected.
bool isSelectable(FigureKind kind) {
    const PlotKind& own = plotKind(kind);
    return own.axis == PlotKind::Axis::alongRun && own.needs != PlotKind::Needs::counters;
}

QWidget* pane(std::initializer_list<QWidget*> controls, FigureView* view) {
    auto* row = new QHBoxLayout;
    for (QWidget* control : controls) {
        row->addWidget(control, qobject_cast<QLabel*>(control) != nullptr ? 100 : 0);
    }
    row->addStretch(1);
    auto* both = new QWidget;
    auto* layout = new QVBoxLayout(both);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(row);
    // For the views of several panels.
    auto* scroller = new QScrollArea;
    scroller->setWidget(view);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setMinimumSize(view->minimumSize());
    layout->addWidget(scroller, 1);
    view->showCaptions(false);
    return both;
}

} // namespace

RunPlots::RunPlots()
    : view_(new QComboBox), along_(new QComboBox), distribution_(new QComboBox),
      hint_(quietLabel({}, 0.9)), left_(new FigureView(tr("Time plot"))),
      right_(new FigureView(tr("Histogram"))) {
    setObjectName("plots");
    setChildrenCollapsible(false);
    view_->setAccessibleName(tr("View"));
    for (const PlotKind& each : plotKinds()) {
        if (each.meaning != nullptr) {
            view_->addItem(tr(each.title), static_cast<int>(each.kind));
        }
    }
    along_->setAccessibleName(tr("Horizontal axis"));
    along_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    along_->addItems({tr("by time"), tr("by frame")});
    distribution_->setAccessibleName(tr("Distribution"));
    distribution_->addItems({tr("Histogram"), tr("Percentiles")});
    hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hint_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    left_->pointer().allowSelecting();
    addWidget(pane({view_, along_, hint_}, left_));
    addWidget(pane({distribution_}, right_));
    setSizes({6200, 3800});

    connect(view_, &QComboBox::activated, this, [this] { showView(kind()); });
    connect(&left_->pointer(), &PlotPointer::clicked, this, [this](const Sample& sample) {
        frame_ = sample.frame;
        if (const Spike* spike = spikeAt(series_, sample)) {
            showSpike(spike->frame);
        }
    });
    connect(along_, &QComboBox::activated, this, &RunPlots::showAlong);
    connect(distribution_, &QComboBox::activated, this, &RunPlots::summarise);
    connect(&left_->pointer(), &PlotPointer::selected, this, &RunPlots::summarise);
    connect(left_, &FigureView::changed, this, &RunPlots::changed);
    connect(right_, &FigureView::changed, this, &RunPlots::changed);
    connect(&loading_, &LatestJob::failed, this, &RunPlots::showMessage);
    connect(&following_, &LatestJob::failed, left_, &FigureView::showMessage);
    connect(&summarising_, &LatestJob::failed, right_, &FigureView::showMessage);
    connect(&loading_, &LatestJob::progressed, this, [this](int percent) {
        if (left_->figure() == nullptr) {
            left_->showMessage(tr("Reading the samples… %1 %").arg(percent));
        }
    });
}

FigureKind RunPlots::kind() const {
    return static_cast<FigureKind>(view_->currentData().toInt());
}

Along RunPlots::along() const {
    return along_->currentIndex() == 0 ? Along::time : Along::frame;
}

FigureKind RunPlots::distribution() const {
    return distribution_->currentIndex() == 0 ? FigureKind::histogram : FigureKind::percentile;
}

void RunPlots::showView(FigureKind view) {
    view_->setCurrentIndex(view_->findData(static_cast<int>(view)));
    const bool phase = series_.samples && series_.measurement().metric == Metric::timeIntervalError;
    series_.samples&& phase == (kind() == FigureKind::phase) ? showAlong() : load();
}

void RunPlots::showFolded(double everyNs) {
    foldNs_ = everyNs;
    showView(FigureKind::folded);
}

void RunPlots::showSpike(std::int64_t frame) {
    tracedFrame_ = frame;
    showView(FigureKind::spike);
}

void RunPlots::offerViews() {
    for (int index = 0; index < view_->count(); ++index) {
        const PlotKind& own = plotKind(static_cast<FigureKind>(view_->itemData(index).toInt()));
        const char* obstacle = own.obstacle != nullptr ? own.obstacle(picked_) : nullptr;
        QStandardItem& item = *static_cast<QStandardItemModel*>(view_->model())->item(index);
        item.setEnabled(obstacle == nullptr);
        item.setToolTip(plainToolTip(tr(obstacle != nullptr ? obstacle : own.meaning)));
        if (obstacle != nullptr && view_->currentIndex() == index) {
            view_->setCurrentIndex(0);
        }
    }
    along_->setItemText(1,
                        tr("by %1").arg(text(traitsOf(picked_.measurement().metric).itemNoun())));
    if (picked_.measurement().backing() == Backing::order) {
        along_->setCurrentIndex(1);
    } else if (!along_->toolTip().isEmpty()) {
        along_->setCurrentIndex(0);
    }
    along_->setToolTip(picked_.measurement().backing() == Backing::times
                           ? QString()
                           : plainToolTip(text(whyNotAlong(picked_.measurement()))));
}

void RunPlots::showRun(const Picked& picked) {
    picked_ = picked;
    frame_ = tracedFrame_ = std::nullopt;
    foldNs_.reset();
    offerViews();
    left_->showMessage({});
    load();
}

void RunPlots::showMessage(const QString& message) {
    for (LatestJob* job : {&loading_, &following_, &summarising_}) {
        job->abandon();
    }
    series_ = {};
    left_->showMessage(message);
    right_->showMessage({});
    widget(0)->show();
    widget(1)->setVisible(message.isEmpty());
    view_->setEnabled(message.isEmpty());
    along_->setEnabled(message.isEmpty());
    hint_->setText(message.isEmpty() ? tr("Wheel zooms, drag selects") : QString());
    left_->setStatusTip(!message.isEmpty()
                            ? QString()
                            : tr("The wheel or + and − zoom. Dragging selects a span; with Shift "
                                 "or the right button it pans, as ← and → do. A double click or "
                                 "Home shows all. Enter selects what is in view."));
}

void RunPlots::load() {
    showMessage({});
    const FigureRequest request{.kind = kind() == FigureKind::phase ? FigureKind::phase
                                                                    : FigureKind::time};
    loading_.start(
        [workbench = WindowContext::of(*this).workbench(), picked = picked_, request](
            const Progress& progress) { return seriesFor(workbench, picked, request, progress); },
        [this](Series series) {
            series_ = std::move(series);
            emit loaded(series_);
            showAlong();
        });
    if (kind() == FigureKind::time && !isOfAllResponders(picked_)) {
        // A long run's outline stands in until every sample has been read.
        following_.start([workbench = WindowContext::of(*this).workbench(), picked = picked_](
                             const Progress&) { return workbench.loadOutline(picked); },
                         [this](Series outline) {
                             if (outline.samples) {
                                 left_->showSeries({std::move(outline)},
                                                   {.kind = FigureKind::time, .along = along()});
                             }
                         });
    }
}

void RunPlots::showAlong() {
    if (!series_.samples) {
        return;
    }
    const Backing backing = picked_.measurement().backing();
    along_->setEnabled(isSelectable(kind()) && backing == Backing::times);
    left_->showCaptions(kind() == FigureKind::spike || kind() == FigureKind::folded);
    following_.abandon();
    widget(0)->setVisible(backing != Backing::histogram || kind() == FigureKind::spike);
    // A spike's timeline needs the width.
    widget(1)->setVisible(kind() != FigureKind::spike);
    if (widget(0)->isHidden()) {
        summarise();
        return;
    }
    if (!isSelectable(kind())) {
        along_->setCurrentIndex(kind() == FigureKind::counters ? 0 : along_->currentIndex());
        left_->pointer().select(std::nullopt);
        showFetched({.kind = kind(),
                     .frame = kind() == FigureKind::stages  ? frame_
                              : kind() == FigureKind::spike ? tracedFrame_
                                                            : std::nullopt,
                     .foldNs = kind() == FigureKind::folded ? foldNs_ : std::nullopt});
        return right_->figure() == nullptr ? summarise() : void();
    }
    // Another view of the same axis keeps the zoom and the selection.
    const bool sameAxis = left_->figure() != nullptr && left_->request().along == along();
    const std::optional<Span> selection = sameAxis ? left_->pointer().selection() : std::nullopt;
    left_->showSeries({series_}, {.kind = kind(),
                                  .along = along(),
                                  .span = sameAxis ? left_->request().span : std::nullopt});
    left_->pointer().select(selection);
    summarise();
}

void RunPlots::showFetched(const FigureRequest& request) {
    if (plotKind(request.kind).needs == PlotKind::Needs::samples) {
        left_->showSeries({series_}, request);
        return;
    }
    following_.start(
        [workbench = WindowContext::of(*this).workbench(), picked = picked_, request](
            const Progress& progress) { return seriesFor(workbench, picked, request, progress); },
        [this, request](Series series) { left_->showSeries({std::move(series)}, request); });
}

void RunPlots::summarise() {
    if (!series_.samples) {
        return;
    }
    const std::optional<Span> span = left_->pointer().selection();
    summarising_.start(
        [workbench = WindowContext::of(*this).workbench(), series = series_, span,
         axis = along()](const Progress& progress) {
            const Series part = span ? within(series, axis, *span, progress) : series;
            if (part.measurement().summary.binned) {
                return std::pair(part, WorstFrames{part.worstKept});
            }
            const Worst end = traitsOf(part.measurement().metric).worst;
            WorstFrames worst{worstSamples(*part.samples, worstListed, end, progress)};
            worst.responders = respondersOf(workbench, series.picked, worst.samples, progress);
            worst.packets = workbench.packetsOf(part, worst.samples);
            worst.start = part.samples->start;
            return std::pair(part, std::move(worst));
        },
        [this, words = span ? text(spanText(along(), *span, picked_.measurement().metric))
                            : QString()](const auto& result) {
            if (result.first.samples->count() > 0) {
                right_->showSeries({result.first}, {.kind = distribution()});
            } else {
                right_->showMessage(tr("No samples."));
            }
            emit summarised(result.first.measurement(), words, result.second);
        });
}

void RunPlots::jumpTo(const Sample& sample) {
    frame_ = sample.frame;
    if (kind() == FigureKind::stages) {
        showAlong();
        return;
    }
    if (const Spike* spike = spikeAt(series_, sample);
        spike != nullptr && kind() == FigureKind::spike) {
        showSpike(spike->frame);
        return;
    }
    if (kind() == FigureKind::heat || kind() == FigureKind::folded || kind() == FigureKind::spike) {
        view_->setCurrentIndex(0);
        showAlong();
    }
    left_->pointer().jumpTo(sample);
}

void RunPlots::clearSelection() {
    left_->pointer().select(std::nullopt);
}

void RunPlots::zoomToSelection() {
    if (const std::optional<Span> span = left_->pointer().selection()) {
        left_->pointer().zoomTo(*span);
    }
}

Nanos RunPlots::selectionEnd() const {
    const double end = left_->pointer().selection().value_or(Span()).to;
    return along() == Along::time
               ? std::llround(end)
               : sampleNear(*series_.samples, Along::frame, end, 0).value_or(Sample()).time;
}

bool RunPlots::hasFigures() const {
    return (left_->figure() != nullptr || widget(0)->isHidden()) && right_->figure() != nullptr;
}

void RunPlots::exportFigure(bool distribution) {
    distribution = distribution || widget(0)->isHidden();
    KeyValues options = optionsOf(left_->request());
    if (distribution) {
        options = optionsOf({.kind = this->distribution(),
                             .phase = kind() == FigureKind::phase,
                             .along = along(),
                             .span = left_->pointer().selection(),
                             .xRange = right_->request().xRange});
    }
    const QString name = text(picked_.run.name) + ' ' +
                         (distribution ? distribution_ : view_)->currentText().toLower();
    new FigureDialog(this, {picked_}, options, name);
}

} // namespace takt::gui
