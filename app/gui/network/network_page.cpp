#include "app/gui/network/network_page.h"

#include "app/figures/network/network_figures.h"
#include "app/figures/plot_kinds.h"
#include "app/gui/figure/figure_dialog.h"
#include "app/gui/network/network_tables.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "app/gui/shared/window_context.h"
#include "core/measure/campaigns.h"
#include "core/workbench/network_views.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>

namespace takt::gui {
namespace {

constexpr std::size_t worstOfStream = 50;
constexpr double cyclesAroundPlace = 2;

QString joinedSentences(const std::vector<std::string>& sentences) {
    QStringList all;
    std::ranges::transform(sentences, std::back_inserter(all), text);
    return all.join(' ');
}

} // namespace

NetworkPage::NetworkPage()
    : title_(plainLabel({}, 1.35, QFont::DemiBold)), view_(new QComboBox), filter_(new QLineEdit),
      rate_(new QComboBox), export_(new QPushButton(tr("E&xport…"))),
      warnings_(new Banner(Banner::Tone::warning)), overview_(plainLabel()),
      figure_(new FigureView(tr("Network figure"))), lanes_(new QScrollBar),
      explanation_(quietLabel({}, 0.95)), tables_(new NetworkTables) {
    warnings_->setAccessibleName(tr("Warnings about the capture"));
    overview_->setAccessibleName(tr("Overview"));
    overview_->setWordWrap(true);
    overview_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* rows = new QSplitter(Qt::Vertical);
    rows->setObjectName("network");
    rows->addWidget(makeFigureArea());
    rows->addWidget(tables_);
    rows->setCollapsible(0, false);
    rows->setSizes({7400, 2600});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 6, 4);
    layout->setSpacing(4);
    layout->addLayout(makeHeading());
    layout->addWidget(warnings_);
    layout->addWidget(overview_);
    layout->addWidget(rows, 1);

    connect(tables_, &NetworkTables::placeWanted, this, &NetworkPage::goTo);
    connect(tables_, &NetworkTables::measurementWanted, this,
            [this](std::size_t index) { emit measurementChosen(*loaded_->run.id, index); });
    connect(&loading_, &LatestJob::failed, this, &NetworkPage::showNothing);
    connect(&loading_, &LatestJob::progressed, this, [this](int percent) {
        if (!series_.wire) {
            figure_->showMessage(tr("Reading the frames… %1 %").arg(percent));
        }
    });
    showNothing({});
}

QLayout* NetworkPage::makeHeading() {
    title_->setAccessibleName(tr("Capture name"));
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    view_->setAccessibleName(tr("Network view"));
    for (const PlotKind& each : plotKinds()) {
        if (each.needs == PlotKind::Needs::network) {
            view_->addItem(tr(each.title), static_cast<int>(each.kind));
        }
    }
    filter_->setAccessibleName(tr("Streams to show"));
    filter_->setPlaceholderText(tr("Filter streams"));
    filter_->setToolTip(tr("Parts of their names, with commas between: SoC, PRes"));
    filter_->setClearButtonEnabled(true);
    rate_->setAccessibleName(tr("Link rate"));
    rate_->setToolTip(
        tr("With the link's rate, each frame is drawn as long as its time on the wire"));
    rate_->addItem(tr("Link rate unknown"));
    for (const double rate : {1e7, 1e8, 1e9, 2.5e9, 5e9, 1e10, 2.5e10}) {
        rate_->addItem(text(formatBitRate(rate)), rate);
    }
    connect(view_, &QComboBox::activated, this, &NetworkPage::redraw);
    connect(rate_, &QComboBox::activated, this, &NetworkPage::redraw);
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& words) {
        tables_->listStreams(words.toStdString());
        redraw();
    });
    connect(export_, &QPushButton::clicked, this, &NetworkPage::offerExport);
    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 3);
    heading->addWidget(view_);
    heading->addWidget(filter_, 1);
    heading->addWidget(rate_);
    heading->addWidget(export_);
    return heading;
}

QWidget* NetworkPage::makeFigureArea() {
    figure_->showCaptions(false);
    figure_->setStatusTip(tr(
        "The wheel or + and − zoom. Dragging or ← and → pan. A double click or Home shows all."));
    figure_->installEventFilter(this);
    lanes_->setAccessibleName(tr("First lane"));
    explanation_->setAccessibleName(tr("Explanation"));
    explanation_->setWordWrap(true);
    explanation_->setAlignment(Qt::AlignTop);
    explanation_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // So that the figure does not move when the words change.
    explanation_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    explanation_->setFixedHeight(2 * explanation_->fontMetrics().lineSpacing() + 2);
    connect(lanes_, &QScrollBar::valueChanged, this, &NetworkPage::redraw);
    connect(figure_, &FigureView::changed, this, &NetworkPage::explain);
    connect(&figure_->pointer(), &PlotPointer::zoomed, this, [this] {
        span_ = figure_->pointer().zoom();
        surroundings_ = span_ ? surroundings_ : QString();
    });
    auto* area = new QWidget;
    auto* grid = new QGridLayout(area);
    grid->setContentsMargins({});
    grid->setSpacing(2);
    grid->addWidget(figure_, 0, 0);
    grid->addWidget(lanes_, 0, 1);
    grid->addWidget(explanation_, 1, 0, 1, 2);
    grid->setRowStretch(0, 1);
    return area;
}

void NetworkPage::showRun(const std::optional<Picked>& picked) {
    wanted_ = picked;
    if (isVisible()) {
        catchUp();
    }
}

void NetworkPage::showEvent(QShowEvent* /*event*/) {
    catchUp();
}

bool NetworkPage::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        // Later, as the lanes that now fit may bring a scroll bar.
        QMetaObject::invokeMethod(this, &NetworkPage::redraw, Qt::QueuedConnection);
    }
    return false;
}

void NetworkPage::catchUp() {
    title_->setText(wanted_ ? text(runLabel(wanted_->run)) : QString());
    if (!wanted_ || !isOfCapture(wanted_->run)) {
        loaded_.reset();
        showNothing(tr("This page shows a capture as a whole. Choose one in the list, drop one on "
                       "the window, or use Lab > Watch an interface."));
        return;
    }
    const std::optional<Picked> before = std::exchange(loaded_, wanted_);
    const bool sameRun = before && hasSameSamples(before->run, loaded_->run);
    if (sameRun && before->index == loaded_->index) {
        series_.picked = *loaded_;
    } else if (sameRun && series_.wire) {
        loadSamples(series_.wire);
    } else {
        showNothing({});
        loading_.start([workbench = WindowContext::of(*this).workbench(), run = loaded_->run](
                           const Progress& progress) { return workbench.wire(run, progress); },
                       [this](const std::shared_ptr<const Wire>& wire) {
                           const Run& run = loaded_->run;
                           overview_->setText(
                               joinedSentences(overviewSentences(run, wire->network())));
                           warnings_->setMessages(overviewWarnings(run));
                           tables_->showNetwork(run, wire);
                           tables_->show();
                           loadSamples(wire);
                       });
    }
}

void NetworkPage::showNothing(const QString& why) {
    loading_.abandon();
    looking_.abandon();
    series_ = {};
    span_.reset();
    surroundings_.clear();
    overview_->clear();
    warnings_->setMessages(QStringList());
    tables_->hide();
    lanes_->hide();
    figure_->showMessage(why);
}

void NetworkPage::loadSamples(std::shared_ptr<const Wire> wire) {
    loading_.start(
        [workbench = WindowContext::of(*this).workbench(), picked = *loaded_,
         wire = std::move(wire)](const Progress& progress) {
            Series series = isMeasured(picked) ? workbench.load(picked, progress) : Series{picked};
            series.wire = wire;
            WorstFrames worst;
            if (series.samples) {
                worst.samples = worstSamples(*series.samples, worstOfStream, true, progress);
                worst.packets = workbench.packetsOf(series, worst.samples);
                worst.start = series.samples->start;
            }
            return std::pair(std::move(series), std::move(worst));
        },
        [this](const std::pair<Series, WorstFrames>& result) {
            series_ = result.first;
            if (series_.samples) {
                tables_->showWorst(series_.picked, result.second);
            }
            redraw();
        });
}

FigureRequest NetworkPage::request() const {
    FigureRequest request{.kind = static_cast<FigureKind>(view_->currentData().toInt()),
                          .span = span_,
                          .streams = filter_->text().trimmed().toStdString(),
                          .firstLane = static_cast<std::size_t>(lanes_->value())};
    if (rate_->currentIndex() > 0) {
        request.linkRate = rate_->currentData().toLongLong();
    }
    return request;
}

void NetworkPage::redraw() {
    if (!series_.wire) {
        return;
    }
    const int above = request().isAgainstTime() ? loadHeight + deviationHeight : 20;
    // Lanes may be squeezed a little, and the last is that of all other traffic.
    const int fitting = std::max((figure_->height() - above - lanesHeight(0)) / 13 - 1, 1);
    const QSignalBlocker quiet(lanes_);
    lanes_->setRange(
        0, std::max(static_cast<int>(laneCountOf(*series_.wire, request())) - fitting, 0));
    lanes_->setPageStep(fitting);
    lanes_->setVisible(lanes_->maximum() > 0);
    FigureRequest shown = request();
    shown.laneCount = static_cast<std::size_t>(fitting);
    figure_->showSeries({series_}, shown);
}

void NetworkPage::goTo(const NetworkPlace& place) {
    if (!series_.wire) {
        return;
    }
    const Network& network = series_.wire->network();
    const std::optional<double> period =
        place.stream ? network.streams[*place.stream].periodNs : std::nullopt;
    const double around =
        cyclesAroundPlace * std::max(period.value_or(0), network.cycleNs().value_or(1e6));
    const auto time = static_cast<double>(place.time);
    span_ = {std::max(time - static_cast<double>(place.reach) - around, 0.0),
             std::min(time + around, std::max(static_cast<double>(network.length), 1.0))};
    view_->setCurrentIndex(0);
    const std::vector<std::size_t> shown = streamsMatching(network, request().streams);
    const auto lane = static_cast<int>(std::ranges::find(shown, place.stream) - shown.begin());
    if (lane < std::ssize(shown) &&
        (lane < lanes_->value() || lane >= lanes_->value() + lanes_->pageStep())) {
        lanes_->setValue(lane);
    }
    redraw();
    looking_.start(
        [wire = series_.wire, place](const Progress&) {
            return surroundingsWords(*wire, place.time, place.stream, place.reach);
        },
        [this](const std::string& words) {
            surroundings_ = text(words);
            explain();
        });
}

void NetworkPage::explain() {
    const bool drawn = figure_->figure() != nullptr;
    export_->setEnabled(drawn);
    const bool ofPlace = !surroundings_.isEmpty() && figure_->request().isAgainstTime();
    std::vector<std::string> notes = figure_->hiddenNotes();
    // The table of events has those of the marks.
    notes.erase(notes.begin(),
                notes.begin() + (drawn ? std::ssize(figure_->figure()->panels[0].callouts)
                                       : std::ssize(notes)));
    explanation_->setText(ofPlace ? surroundings_ : joinedSentences(notes));
    explanation_->setForegroundRole(ofPlace ? QPalette::WindowText : quietRole);
}

void NetworkPage::offerExport() {
    if (export_->isEnabled()) {
        new FigureDialog(this, {series_.picked}, optionsOf(request()),
                         text(series_.picked.run.name) + ' ' + view_->currentText().toLower());
    }
}

} // namespace takt::gui
