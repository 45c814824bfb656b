#include "app/gui/network/network_page.h"

#include "app/figures/network/network_figures.h"
#include "app/figures/plot_kinds.h"
#include "app/gui/figure/figure_dialog.h"
#include "app/gui/network/network_tables.h"
#include "app/gui/network/schedule_dialog.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/run_facts.h"
#include "app/gui/shared/window_context.h"
#include "core/measure/campaigns.h"
#include "core/measure/verdict/gate_limits.h"
#include "core/workbench/gate_views.h"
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
constexpr std::size_t mostSharing = 7;
constexpr double cyclesAroundPlace = 2;

struct ReadNetwork {
    std::vector<Series> series;
    WorstFrames worst;
};

/// `known` has the wire and the gates, if they have been read.
ReadNetwork readNetwork(const Workbench& workbench, const Series& known,
                        std::span<const std::size_t> sharing, bool needsGates,
                        const Progress& progress) {
    const Run& run = known.picked.run;
    const bool ofCapture = isOfCapture(run);
    const std::shared_ptr<const Wire> wire =
        known.wire || !ofCapture ? known.wire : workbench.wire(run, progress.part(0, 0.7));
    ReadNetwork read{{ofCapture && isMeasured(known.picked)
                          ? workbench.load(known.picked, progress.part(0.7, 0.8))
                          : Series{known.picked}}};
    Series& main = read.series[0];
    main.wire = wire;
    main.gates = known.gates || !needsGates
                     ? known.gates
                     : workbench.gates(run, run.gates.value_or(CheckedGates()).options,
                                       progress.part(0.8, 1));
    if (main.samples) {
        read.worst.samples =
            worstSamples(*main.samples, worstOfStream, traitsOf(main.measurement().metric).worst,
                         progress.part(1, 1));
        read.worst.packets = workbench.packetsOf(main, read.worst.samples);
        read.worst.start = main.samples->start;
    }
    for (const std::size_t index : sharing) {
        read.series.push_back(workbench.load({run, index}, progress.part(1, 1)));
    }
    return read;
}

} // namespace

NetworkPage::NetworkPage()
    : title_(plainLabel({}, 1.35, QFont::DemiBold)), view_(new QComboBox), filter_(new QLineEdit),
      rate_(new QComboBox), schedule_(new QPushButton(tr("Sc&hedule…"))),
      export_(new QPushButton(tr("E&xport…"))), warnings_(new Banner(Banner::Tone::warning)),
      overview_(plainLabel()), figure_(new FigureView(tr("Network figure"))),
      lanes_(new QScrollBar), explanation_(quietLabel({}, 0.95)), tables_(new NetworkTables) {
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
    connect(tables_, &NetworkTables::measurementToggled, this, &NetworkPage::toggle);
    connect(&loading_, &LatestJob::failed, this, &NetworkPage::showNothing);
    connect(&loading_, &LatestJob::progressed, this, [this](int percent) {
        if (figure_->figure() == nullptr) {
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
        if (each.ofNetwork != nullptr) {
            view_->addItem(tr(each.title), static_cast<int>(each.kind));
        }
    }
    filter_->setAccessibleName(tr("Streams to show"));
    filter_->setPlaceholderText(tr("Filter streams"));
    filter_->setToolTip(tr("Parts of their names, with commas between: SoC, PRes"));
    filter_->setClearButtonEnabled(true);
    rate_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    rate_->setAccessibleName(tr("Link rate"));
    rate_->setToolTip(
        tr("With the link's rate, each frame is drawn as long as its time on the wire"));
    rate_->addItem(tr("Rate unknown"));
    for (const double rate : {1e7, 1e8, 1e9, 2.5e9, 5e9, 1e10, 2.5e10}) {
        rate_->addItem(text(formatBitRate(rate)), rate);
    }
    schedule_->setToolTip(tr("Check the frames against a taprio schedule or cbs"));
    connect(schedule_, &QPushButton::clicked, this, &NetworkPage::offerSchedule);
    connect(view_, &QComboBox::activated, this, &NetworkPage::chooseView);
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
    heading->addWidget(schedule_);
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
    const bool ofCapture = wanted_ && isOfCapture(wanted_->run);
    for (QWidget* control : std::initializer_list<QWidget*>{view_, filter_, rate_, schedule_}) {
        control->setEnabled(ofCapture);
    }
    if (!ofCapture &&
        (!wanted_ || wanted_->run.state == RunState::running || !gatesOf(wanted_->run))) {
        loaded_.reset();
        showNothing(tr("This page shows a capture as a whole. Choose one in the list, drop one on "
                       "the window, or use Lab > Watch an interface."));
        return;
    }
    const std::optional<Picked> before = std::exchange(loaded_, wanted_);
    const bool sameRun = before && hasSameSamples(before->run, loaded_->run);
    const bool sameSchedule = sameRun && hasSameSchedule(before->run, loaded_->run);
    if (sameSchedule && before->index == loaded_->index && !series_.empty()) {
        series_[0].picked = *loaded_;
        return;
    }
    sharing_.clear();
    const int gatesView = view_->findData(static_cast<int>(FigureKind::gates));
    if (!sameRun) {
        showNothing({});
        view_->setCurrentIndex(!ofCapture                           ? gatesView
                               : view_->currentIndex() == gatesView ? 0
                                                                    : view_->currentIndex());
    } else if (!sameSchedule && !series_.empty()) {
        series_[0].gates.reset();
        view_->setCurrentIndex(gatesView);
    }
    load();
}

void NetworkPage::showNothing(const QString& why) {
    loading_.abandon();
    looking_.abandon();
    series_.clear();
    span_.reset();
    surroundings_.clear();
    overview_->clear();
    warnings_->setMessages(QStringList());
    tables_->hide();
    lanes_->hide();
    figure_->showMessage(why);
}

void NetworkPage::load() {
    Series known = series_.empty() ? Series() : series_[0];
    known.picked = loaded_.value();
    loading_.start(
        [workbench = WindowContext::of(*this).workbench(), known, sharing = sharing_,
         needsGates =
             loaded_->run.gates || request().kind == FigureKind::gates](const Progress& progress) {
            return readNetwork(workbench, known, sharing, needsGates, progress);
        },
        [this, known, isFirst = series_.empty()](const ReadNetwork& read) {
            series_ = read.series;
            const Series& main = series_[0];
            if (isFirst) {
                tables_->showNetwork(main.picked.run, main.wire);
                tables_->show();
            }
            if (main.samples) {
                tables_->showWorst(main.picked, read.worst);
            }
            if (isFirst || main.gates != known.gates || !main.gates) {
                tables_->showGates(main.gates.get());
            }
            if (main.gates != known.gates && request().kind == FigureKind::gates) {
                tables_->raiseGates();
            }
            describe();
            redraw();
        });
}

void NetworkPage::describe() {
    const Series& main = series_.at(0);
    const Run& run = main.picked.run;
    const bool ofGates = request().kind == FigureKind::gates;
    std::vector<std::string> sentences =
        ofGates ? gateSentences(*main.gates) : overviewSentences(run, main.wire->network());
    if (!ofGates && main.gates && !main.gates->proposed) {
        sentences.push_back("Gates: " + gateSentences(*main.gates).front());
    }
    const std::optional<std::int64_t> rate =
        main.gates && !main.gates->proposed ? main.gates->linkRate : std::nullopt;
    rate_->setItemText(
        0, rate ? tr("%1, as scheduled").arg(text(formatBitRate(static_cast<double>(*rate))))
                : tr("Rate unknown"));
    overview_->setText(texts(sentences).join(' '));
    warnings_->setMessages(ofGates ? textsOf(main.gates->notices) : overviewWarnings(run));
}

void NetworkPage::chooseView() {
    const bool ofGates = request().kind == FigureKind::gates;
    if (series_.empty() || (ofGates && !series_[0].gates)) {
        figure_->showMessage({});
        load();
        return;
    }
    if (ofGates) {
        tables_->raiseGates();
    }
    describe();
    redraw();
}

void NetworkPage::toggle(std::size_t measurement) {
    if (measurement == loaded_->index) {
        return;
    }
    if (std::erase(sharing_, measurement) == 0) {
        if (sharing_.size() == mostSharing) {
            WindowContext::of(*this).say(
                tr("A plot has room for %1 streams.").arg(mostSharing + 1));
            return;
        }
        sharing_.push_back(measurement);
    }
    view_->setCurrentIndex(0);
    load();
}

void NetworkPage::offerSchedule() {
    KeyValues options = loaded_.value().run.gates.value_or(CheckedGates()).options;
    if (rate_->currentIndex() > 0) {
        options.emplace("rate", rate_->currentText().toStdString());
    }
    askForSchedule(this, loaded_->run, options, [this, id = loaded_->run.id] {
        if (loaded_ && loaded_->run.id == id) {
            view_->setCurrentIndex(view_->findData(static_cast<int>(FigureKind::gates)));
            chooseView();
        }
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
    const bool ofGates = request().kind == FigureKind::gates;
    if (series_.empty() || (ofGates && !series_[0].gates)) {
        return;
    }
    const Series& main = series_[0];
    if (ofGates) {
        lanes_->hide();
        figure_->showSeries({main}, {.kind = FigureKind::gates});
        return;
    }
    const Span shownSpan =
        span_.value_or(Span{0, static_cast<double>(main.wire->network().length)});
    const int above = request().isAgainstTime()
                          ? loadHeight + deviationHeight + gatesHeight(main.gates.get(), shownSpan)
                          : 20;
    // Lanes may be squeezed a little, and the last is that of all other traffic.
    const int fitting = std::max((figure_->height() - above - lanesHeight(0)) / 13 - 1, 1);
    const QSignalBlocker quiet(lanes_);
    lanes_->setRange(0,
                     std::max(static_cast<int>(laneCountOf(*main.wire, request())) - fitting, 0));
    lanes_->setPageStep(fitting);
    lanes_->setVisible(lanes_->maximum() > 0);
    FigureRequest shown = request();
    shown.laneCount = static_cast<std::size_t>(fitting);
    figure_->showSeries(series_, shown);
}

void NetworkPage::goTo(const NetworkPlace& place) {
    if (series_.empty() || !series_[0].wire) {
        return;
    }
    const Network& network = series_[0].wire->network();
    const double period = place.stream ? network.streams[*place.stream].periodNs.value_or(0) : 0;
    const double around = place.aroundNs.value_or(
        cyclesAroundPlace * std::max(period, network.cycleNs().value_or(1e6)));
    const auto time = static_cast<double>(place.time);
    span_ = {std::max(time - static_cast<double>(place.reach) - around, 0.0),
             std::min(time + around, std::max(static_cast<double>(network.length), 1.0))};
    view_->setCurrentIndex(0);
    describe();
    const std::vector<std::size_t> shown = streamsMatching(network, request().streams);
    const auto lane = static_cast<int>(std::ranges::find(shown, place.stream) - shown.begin());
    if (lane < std::ssize(shown) &&
        (lane < lanes_->value() || lane >= lanes_->value() + lanes_->pageStep())) {
        lanes_->setValue(lane);
    }
    redraw();
    looking_.start(
        [wire = series_[0].wire, place](const Progress&) {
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
    // The gates' notes stand above the figure.
    const bool hasOwnNotes = drawn && figure_->request().kind != FigureKind::gates;
    explanation_->setText(ofPlace       ? surroundings_
                          : hasOwnNotes ? texts(figure_->hiddenNotes()).join(' ')
                                        : QString());
    explanation_->setForegroundRole(ofPlace ? QPalette::WindowText : quietRole);
}

void NetworkPage::offerExport() {
    if (export_->isEnabled()) {
        std::vector<Picked> shown;
        std::ranges::transform(series_, std::back_inserter(shown), &Series::picked);
        FigureRequest wanted = request();
        if (!wanted.isAgainstTime()) {
            shown.resize(1);
        }
        wanted = wanted.kind == FigureKind::gates ? FigureRequest{.kind = wanted.kind} : wanted;
        new FigureDialog(this, shown, optionsOf(wanted),
                         text(shown[0].run.name) + ' ' + view_->currentText().toLower());
    }
}

} // namespace takt::gui
