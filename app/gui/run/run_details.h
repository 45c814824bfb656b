#pragma once

#include "core/analysis/reduce/slice.h"
#include "core/model/run.h"
#include "core/tables/sample_tables.h"

#include <QTabWidget>

class QLabel;

namespace takt::gui {

class FactView;
class TableView;

/// Under the plots: the worst frames, the other statistics, a capture's streams, the fate of the
/// frames or the parts and responders of a round trip, and the set-up.
class RunDetails : public QTabWidget {
    Q_OBJECT

public:
    RunDetails();

    /// The run need have no measurement.
    void showRun(const Picked& picked);
    /// The statistics of the selected span, or of the whole.
    void showPart(const Measurement& part, const WorstFrames& worst);
    void showSpikes(const std::vector<Spike>& spikes);
    /// Of a time daemon's log.
    void showEvents(Table events);
    void showStreams(const Picked& picked, std::vector<OtherStream> others);

    QSize sizeHint() const override { return {500, 180}; }
    QSize minimumSizeHint() const override { return {300, 80}; }

signals:
    /// A stream, a part or a responder was chosen.
    void measurementWanted(int index);
    void streamWanted(const takt::OtherStream& stream);
    void foldWanted(double everyNs);
    void spikeWanted(qint64 frame);
    void sampleWanted(const takt::Sample& sample);

private:
    void addCauseTabs();
    void showPatterns(const Picked& picked);
    void showCauses(const Run& run);
    void showRoundTrips(const Run& run);
    void showFrames(const Picked& picked);
    void chooseStream(int row);

    std::optional<RunId> id_;
    std::vector<Sample> worstSamples_;
    std::size_t measured_ = 0;
    std::vector<OtherStream> others_;
    TableView* worst_;
    TableView* streams_;
    FactView* statistics_;
    TableView* fates_;
    TableView* stages_;
    QLabel* notes_;
    TableView* parts_;
    TableView* responders_;
    TableView* setup_;
    TableView* patterns_;
    TableView* causes_;
    TableView* spikes_;
    TableView* events_;
    std::vector<double> intervals_;
    std::vector<std::int64_t> tracedFrames_;
    /// Of each cause.
    std::vector<std::int64_t> worstFrames_;
};

} // namespace takt::gui
