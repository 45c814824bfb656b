#include "app/gui/lab/live_view.h"

#include "app/gui/run/fact_view.h"
#include "app/gui/shared/figure_view.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "core/tables/spike_words.h"

#include <QBoxLayout>

namespace takt::gui {
namespace {

constexpr int mostCounterHeight = 110;
enum Column { name, planned, sent, dropped, seen, unseen };

} // namespace

LiveView::LiveView()
    : counters_(new TableView(tr("Counters"))), caption_(quietLabel()), late_(plainLabel()),
      headline_(new FactView(FactView::Style::headline)),
      timePlot_(new FigureView(tr("Live time plot"))),
      histogram_(new FigureView(tr("Live histogram"))) {
    for (QLabel* label : {caption_, late_}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    timePlot_->showCaptions(false);
    histogram_->showCaptions(false);
    auto* plots = new QHBoxLayout;
    plots->addWidget(timePlot_, 3);
    plots->addWidget(histogram_, 2);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->addWidget(counters_);
    layout->addWidget(caption_);
    layout->addWidget(headline_);
    layout->addLayout(plots, 1);
    layout->addWidget(late_);
    showMessage(tr("Start a plan, or watch an interface, to see its frames here."));
}

void LiveView::showMessage(const QString& message) {
    timePlot_->showMessage(message);
    histogram_->showMessage({});
    for (QWidget* part :
         std::initializer_list<QWidget*>{counters_, caption_, late_, headline_, histogram_}) {
        part->hide();
    }
}

void LiveView::showLive(const lab::Live& live) {
    std::vector<Series> series;
    for (const auto& samples : live.samples) {
        series.push_back({{live.recent, series.size()}, samples});
    }
    if (!series.empty()) {
        const Measurement& first = series[0].measurement();
        // Not its label, which would go on saying "running" once it has ended.
        caption_->setText(tr("The latest %1s of %2: %3")
                              .arg(text(traitsOf(first.metric).itemNoun()),
                                   text(dataLabel(live.recent)), text(singleLine(first.name))));
        late_->setText(live.recent.spikes ? text(censusWords(*live.recent.spikes)) : QString());
        late_->setVisible(live.recent.spikes.has_value());
        std::vector<Fact> facts = headlineFacts(first);
        std::erase_if(facts, [](const Fact& each) { return each.minor || !each.known; });
        headline_->setFacts(facts);
        // Only their names, as the caption has the run's.
        FigureRequest request{.layout = Layout::overlaid, .marks = series.size() == 1};
        for (Series& each : series) {
            request.style.labels.push_back(each.measurement().name);
            each.picked.run = {.id = live.recent.id, .measurements = live.recent.measurements};
        }
        request.style.legend = LegendPlace::none;
        histogram_->showSeries(series, request);
        request.kind = FigureKind::time;
        request.style.legend = LegendPlace::above;
        timePlot_->showSeries(series, request);
        for (QWidget* part : std::initializer_list<QWidget*>{caption_, headline_, histogram_}) {
            part->show();
        }
    } else {
        showMessage(tr("No periodic frames to measure yet."));
    }
    showCounters(live.streams);
}

void LiveView::showCounters(const std::vector<lab::LiveStream>& streams) {
    Table table{.header = {"Stream", "Planned", "Sent", "Dropped", "Seen", "Not seen yet"}};
    for (const lab::LiveStream& each : streams) {
        std::optional<std::int64_t> missing;
        if (each.sent && each.seen) {
            missing = std::max<std::int64_t>(0, *each.sent - each.dropped.value_or(0) - *each.seen);
        }
        table.rows.push_back({{each.name},
                              TableCell::count(each.planned),
                              TableCell::count(each.sent),
                              TableCell::count(each.dropped),
                              TableCell::count(each.seen),
                              TableCell::count(missing)});
    }
    counters_->setTable(table);
    for (std::size_t row = 0; row < streams.size(); ++row) {
        if (streams[row].dropped > 0) {
            counters_->markAlarming(static_cast<int>(row), dropped);
        }
    }
    // A watch has no sender.
    const bool watching = !streams.empty() && !streams[0].sent;
    for (const Column column : {planned, sent, dropped, unseen}) {
        counters_->setColumnHidden(column, watching);
    }
    counters_->setFixedHeight(std::min(counters_->sizeHint().height(), mostCounterHeight));
    counters_->show();
}

} // namespace takt::gui
