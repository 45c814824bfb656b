#pragma once

#include "app/figures/figure.h"
#include "app/gui/shared/latest_job.h"
#include "core/tables/sample_tables.h"

#include <QSplitter>

class QComboBox;
class QLabel;
class QLabel;
class QPushButton;

namespace takt::gui {

class FigureView;

/// A measurement along its run, beside the distribution of the span that is selected there.
class RunPlots : public QSplitter {
    Q_OBJECT

public:
    RunPlots();

    /// It must have samples.
    void showRun(const Picked& picked);
    /// The same samples, under other labels.
    void relabel(const Picked& picked) { picked_ = picked; }
    void showMessage(const QString& message);
    void jumpTo(const Sample& sample);
    void showFolded(double everyNs);
    void showSpike(std::int64_t frame);
    /// The one last gone to, if any.
    std::optional<std::int64_t> frame() const { return frame_; }
    bool hasSpikes() const { return !series_.spikes.empty(); }
    /// Of the spike that was chosen, if one was.
    std::optional<std::int64_t> spikeFrame() const { return tracedFrame_; }
    void clearSelection();
    void zoomToSelection();
    /// Where the selection ends, as a time since the first frame.
    Nanos selectionEnd() const;

    bool hasFigures() const;
    void exportFigure(bool distribution);

signals:
    /// The statistics of the selection, or else of the whole. `span` is empty without one.
    void summarised(const takt::Measurement& part, const QString& span,
                    const takt::WorstFrames& worst);
    void changed();
    void loaded(const takt::Series& series);

private:
    FigureKind kind() const;
    Along along() const;
    FigureKind distribution() const;
    void offerViews();
    void load();
    void showAlong();
    void showFetched(const FigureRequest& request);
    void showView(FigureKind view);
    void summarise();

    Picked picked_;
    /// Of the time interval error while that is the view.
    Series series_;
    std::optional<std::int64_t> frame_;
    std::optional<std::int64_t> tracedFrame_;
    std::optional<double> foldNs_;
    QComboBox* view_;
    QComboBox* along_;
    QComboBox* distribution_;
    QLabel* hint_;
    FigureView* left_;
    FigureView* right_;
    LatestJob loading_;
    LatestJob following_;
    LatestJob summarising_;
};

} // namespace takt::gui
