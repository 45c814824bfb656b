#include "app/gui/compare/compare_figure.h"

#include "app/figures/plot_kinds.h"
#include "app/gui/figure/figure_dialog.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "app/gui/shared/window_context.h"
#include "core/measure/campaigns.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QStandardItemModel>

namespace takt::gui {
namespace {

struct FigureChoice {
    const char* name;
    FigureKind kind;
    Along along = Along::time;
};

std::vector<FigureChoice> figureChoices() {
    std::vector<FigureChoice> choices;
    for (const PlotKind& each : plotKinds()) {
        if (each.titleInComparison != nullptr) {
            choices.push_back({each.titleInComparison, each.kind});
        }
        if (each.kind == FigureKind::time) {
            choices.push_back({"Against frame", each.kind, Along::frame});
        }
    }
    return choices;
}

/// A long run's stored counts give the same distribution as its samples, at once.
Series leastFor(const Workbench& workbench, const Picked& picked, const FigureRequest& request,
                const Progress& progress) {
    if (request.isDistribution()) {
        if (Series outline = workbench.loadOutline(picked);
            outline.samples && !outline.samples->counts.empty()) {
            return outline;
        }
    }
    return seriesFor(workbench, picked, request, progress);
}

/// Reads only what `known` does not already hold.
std::vector<Series> loadAll(const Workbench& workbench, const std::vector<Picked>& runs,
                            const FigureRequest& request, const std::vector<Series>& known,
                            const Progress& progress) {
    std::vector<Series> series;
    for (const Picked& picked : runs) {
        const auto found = std::ranges::find_if(known, [&](const Series& each) {
            return request.kind != FigureKind::phase && request.kind != FigureKind::stability &&
                   each.samples && each.samples->counts.empty() &&
                   each.measurement().metric == picked.measurement().metric &&
                   each.picked.index == picked.index && hasSameSamples(each.picked.run, picked.run);
        });
        series.push_back(
            found != known.end()
                ? Series{.picked = picked,
                         .samples = found->samples,
                         .spikes = found->spikes,
                         .threads = found->threads}
                : leastFor(workbench, picked, request, progress.step(series.size(), runs.size())));
    }
    return series;
}

} // namespace

CompareFigure::CompareFigure()
    : kind_(new QComboBox), layout_(new QComboBox), scale_(new QComboBox),
      export_(new QPushButton(tr("E&xport figure…"))),
      figure_(new FigureView(tr("Comparison figure"))) {
    for (const FigureChoice& choice : figureChoices()) {
        kind_->addItem(tr(choice.name));
    }
    // In the order of Layout, after its first, and of Scale.
    layout_->addItems({tr("Overlaid"), tr("Linked axes"), tr("Own scales")});
    scale_->addItems({tr("Auto scale"), tr("Linear"), tr("Log scale")});
    squeeze(*kind_, tr("Kind of figure"), 15);
    kind_->setMinimumWidth(kind_->sizeHint().width() * 3 / 4);
    squeeze(*layout_, tr("Layout"), 9);
    squeeze(*scale_, tr("Scale of the samples"), 8);
    figure_->setStatusTip(
        tr("The wheel zooms every panel, dragging pans, and a double click shows all."));
    auto* scroll = new QScrollArea;
    scroll->setWidget(figure_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    auto* row = new QHBoxLayout;
    for (QComboBox* box : {kind_, layout_, scale_}) {
        row->addWidget(box);
        connect(box, &QComboBox::activated, this, [this, box] {
            if (box == kind_) {
                layout_->setCurrentIndex(request().isAgainstTime() ? 1 : 0);
                emit kindChanged();
            }
            refresh();
        });
    }
    row->addStretch();
    row->addWidget(export_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(row);
    layout->addWidget(scroll, 1);

    connect(export_, &QPushButton::clicked, this, &CompareFigure::offerExport);
    connect(figure_, &FigureView::changed, this,
            [this] { export_->setEnabled(figure_->figure() != nullptr); });
    connect(&loading_, &LatestJob::failed, figure_, &FigureView::showMessage);
    connect(&loading_, &LatestJob::progressed, this, [this](int percent) {
        figure_->showMessage(tr("Reading the samples… %1 %").arg(percent));
    });
}

void CompareFigure::setRuns(std::vector<Picked> runs, std::optional<GridAxes> axes) {
    const auto same = [](const Picked& a, const Picked& b) {
        return a.index == b.index && isUnchanged(a.run, b.run);
    };
    if (runs.empty() || axes != axes_ || !std::ranges::equal(runs, runs_, same)) {
        runs_ = std::move(runs);
        axes_ = std::move(axes);
        refresh();
    }
}

void CompareFigure::showDrops(bool drops) {
    if (drops != showsDrops()) {
        const std::vector<FigureChoice> choices = figureChoices();
        const auto place = std::ranges::find(choices, FigureKind::drops, &FigureChoice::kind);
        kind_->setCurrentIndex(drops ? static_cast<int>(place - choices.begin()) : 0);
        emit kind_->activated(kind_->currentIndex());
    }
}

bool CompareFigure::showsDrops() const {
    return request().kind == FigureKind::drops;
}

FigureRequest CompareFigure::request() const {
    const FigureChoice choice = figureChoices().at(static_cast<std::size_t>(kind_->currentIndex()));
    FigureRequest request{.kind = choice.kind,
                          .layout = static_cast<Layout>(layout_->currentIndex() + 1),
                          .scale = static_cast<Scale>(scale_->currentIndex()),
                          .along = choice.along};
    // Quantities that differ cannot share an axis.
    if (request.isAgainstTime() && request.layout == Layout::linked) {
        request.layout = Layout::usual;
    }
    if (axes_ && request.isDistribution()) {
        request.curvesBy = axes_->rows;
        request.panelsBy = axes_->columns;
    }
    return request;
}

void CompareFigure::refresh() {
    kind_->setEnabled(!runs_.empty());
    scale_->setEnabled(!runs_.empty() && !showsDrops());
    layout_->setEnabled(scale_->isEnabled());
    static_cast<QStandardItemModel*>(layout_->model())
        ->item(0)
        ->setEnabled(plotKind(request().kind).runs == PlotKind::Runs::together);
    loading_.abandon();
    figure_->showMessage(runs_.empty() ? tr("Tick runs in the list to compare them.") : QString());
    stale_ = true;
    if (isVisible()) {
        load();
    }
}

void CompareFigure::showEvent(QShowEvent*) {
    if (stale_) {
        load();
    }
}

void CompareFigure::load() {
    stale_ = false;
    loading_.start(
        [workbench = WindowContext::of(*this).workbench(), runs = runs_, wanted = request(),
         known = series_](const Progress& progress) {
            return loadAll(workbench, runs, wanted, known, progress);
        },
        [this](std::vector<Series> series) {
            series_ = std::move(series);
            if (!series_.empty()) {
                figure_->showSeries(series_, request());
            }
        });
}

void CompareFigure::offerExport() {
    if (export_->isEnabled()) {
        new FigureDialog(this, runs_, optionsOf(figure_->request()), tr("comparison"));
    }
}

} // namespace takt::gui
