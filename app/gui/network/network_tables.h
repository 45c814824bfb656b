#pragma once

#include "core/network/moments.h"
#include "core/tables/sample_tables.h"
#include "core/workbench/series.h"

#include <QTabWidget>

namespace takt::gui {

class TableView;

/// A place in a capture to go to.
struct NetworkPlace {
    /// Since the capture's first frame.
    Nanos time = 0;
    std::optional<std::size_t> stream;
    /// How long before that it began.
    Nanos reach = 0;
    /// How much to show on each side, if not a few of its stream's cycles.
    std::optional<double> aroundNs;
};

/// The tables under the Network page's figure.
class NetworkTables : public QTabWidget {
    Q_OBJECT

public:
    NetworkTables();

    /// Without a wire, there are only the tables of its gates.
    void showNetwork(const Run& run, std::shared_ptr<const Wire> wire);
    /// See streamsMatching, but without a text it lists every stream.
    void listStreams(const std::string& wanted);
    void showWorst(const Picked& picked, const WorstFrames& worst);
    /// Null if there is no check.
    void showGates(const GateCheck* check);
    void raiseGates();

signals:
    void placeWanted(const takt::gui::NetworkPlace& place);
    void measurementWanted(std::size_t index);
    /// To share the plot, or no longer.
    void measurementToggled(std::size_t index);

private:
    void choose(std::optional<std::size_t> measurement);
    void sortStreamsBy(int column);

    TableView* events_;
    TableView* cycles_;
    TableView* streams_;
    TableView* derived_;
    TableView* worst_;
    TableView* classes_;
    TableView* findings_;
    Run run_;
    std::shared_ptr<const Wire> wire_;
    /// For each row of these tables.
    std::vector<NetworkPlace> eventPlaces_;
    std::vector<NetworkPlace> worstPlaces_;
    std::vector<NetworkPlace> findingPlaces_;
    std::vector<std::size_t> derivedListed_;
    std::vector<std::size_t> listed_;
    std::string wanted_;
    std::optional<std::size_t> sortColumn_;
    bool descending_ = false;
};

} // namespace takt::gui
