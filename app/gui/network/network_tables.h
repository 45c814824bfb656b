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
};

/// The events, cycles, streams and worst frames under the Network page's figure.
class NetworkTables : public QTabWidget {
    Q_OBJECT

public:
    NetworkTables();

    void showNetwork(const Run& run, std::shared_ptr<const Wire> wire);
    /// See streamsMatching, but without a text it lists every stream.
    void listStreams(const std::string& wanted);
    void showWorst(const Picked& picked, const WorstFrames& worst);

signals:
    void placeWanted(const takt::gui::NetworkPlace& place);
    void measurementWanted(std::size_t index);

private:
    void sortStreamsBy(int column);

    TableView* events_;
    TableView* cycles_;
    TableView* streams_;
    TableView* worst_;
    Run run_;
    std::shared_ptr<const Wire> wire_;
    /// For each row of these tables.
    std::vector<NetworkPlace> eventPlaces_;
    std::vector<NetworkPlace> worstPlaces_;
    std::vector<std::size_t> listed_;
    std::string wanted_;
    std::optional<std::size_t> sortColumn_;
    bool descending_ = false;
};

} // namespace takt::gui
