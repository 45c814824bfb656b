#include "app/cli/json/parts.h"
#include "core/measure/campaigns.h"
#include "core/measure/verdict/trust.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"
#include "core/tables/setup.h"

namespace takt::cli {
namespace {

Json comparisonJson(std::span<const Picked> runs) {
    Json list = Json::array();
    std::vector<Picked> measured;
    for (const Picked& picked : runs) {
        list.emplace_back(runHeadJson(picked.run))["measurement"] =
            isMeasured(picked) ? measurementJson(picked.run, picked.measurement()) : Json();
    }
    std::ranges::copy_if(runs, std::back_inserter(measured), isMeasured);
    return {{"runs", list},
            {"notes", comparisonNotes(measured)},
            {"warnings", warningsAbout(measured)}};
}

Json againstJson(const Measurement& own, const Measurement& baseline) {
    const Json values = toJson(own.summary)["stats_ns"];
    const Json bases = toJson(baseline.summary)["stats_ns"];
    Json json;
    for (const auto& [key, value] : values.items()) {
        const bool known =
            own.metric == baseline.metric && value.is_number() && bases[key].is_number();
        const TableCell ratio =
            known ? TableCell::ratio(value.get<double>(), bases[key].get<double>())
                  : TableCell::unknown();
        json["difference_ns"][key] =
            known ? Json(value.get<double>() - bases[key].get<double>()) : Json();
        json["ratio"][key] = ratio.kind == TableCell::Kind::number ? Json(ratio.value) : Json();
    }
    return json;
}

} // namespace

Json gridJson(const Grid& grid) {
    Json cells = Json::array();
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        for (std::size_t column = 0; column < grid.columns.size(); ++column) {
            const GridCell& cell = grid.cells[row][column];
            std::vector<std::int64_t> ids(cell.ids.size());
            std::ranges::transform(cell.ids, ids.begin(), number);
            cells.push_back({{"row", grid.rows[row]},
                             {"column", grid.columns[column]},
                             {"runs", ids},
                             {"state", cell.state.empty() ? "complete" : cell.state},
                             {"metric", cell.metric ? Json(metricKey(*cell.metric)) : Json()},
                             {"samples", cell.samples},
                             {"min_ns", orNull(cell.min)},
                             {"mean_ns", orNull(cell.mean)},
                             {"max_ns", orNull(cell.max)},
                             {"missed_deadlines", orNull(cell.missedDeadlines.value())},
                             {"late_cycles", orNull(cell.lateCycles.value())},
                             {"lost", orNull(cell.lost.value())},
                             {"baseline_ns", orNull(cell.baseline)},
                             {"worst_of_column", cell.worst}});
        }
    }
    const auto key = [](const std::string& tag) { return tag.empty() ? Json() : Json(tag); };
    return {{"rows_by", key(grid.axes.rows)},
            {"columns_by", key(grid.axes.columns)},
            {"rows", grid.rows},
            {"columns", grid.columns},
            {"cells", cells},
            {"notes", grid.notes}};
}

void printGridJson(std::span<const Picked> runs, const Grid& grid) {
    Json json = comparisonJson(runs);
    json["grid"] = gridJson(grid);
    print(json);
}

void printSwitchCostJson(std::span<const Picked> runs, const SwitchCost& cost) {
    Json json = comparisonJson(runs);
    json["notes"] = cost.notes;
    json["payload_bytes"] = cost.payloadBytes;
    json["wire_bytes"] = cost.wireBytes;
    json["bits_per_second"] = cost.bitsPerSecond;
    json["wire_ns"] = cost.wireNs;
    json["cost_ns"] = {{"min", orNull(cost.min.cost)},
                       {"p50", orNull(cost.median.cost)},
                       {"mean", orNull(cost.mean.cost)}};
    print(json);
}

void printComparisonJson(std::span<const Picked> runs, const std::optional<std::string>& file,
                         std::optional<std::size_t> baseline) {
    Json json = comparisonJson(runs);
    json["baseline"] = baseline ? Json(number(runs[*baseline].run.id.value())) : Json();
    for (std::size_t index = 0; baseline && index < runs.size(); ++index) {
        json["runs"][index].update(
            againstJson(runs[index].measurement(), runs[*baseline].measurement()));
    }
    json["setup_differences"] = Json::object();
    for (const std::vector<TableCell>& row : setupDifferences(runs).rows) {
        for (const TableCell& cell : std::span(row).subspan(1)) {
            json["setup_differences"][row[0].text].push_back(
                cell.text == TableCell::unknown().text ? Json() : Json(cell.text));
        }
    }
    if (file) {
        json["file"] = *file;
    }
    print(json);
}

void printFiguresJson(std::span<const SavedFigure> figures) {
    Json list = Json::array();
    for (const SavedFigure& figure : figures) {
        Json runs = Json::array();
        for (const auto& [id, measurement] : figure.runs) {
            runs.push_back({{"id", number(id)}, {"measurement", measurement}});
        }
        list.push_back({{"name", figure.name}, {"runs", runs}, {"options", figure.options}});
    }
    print({{"figures", list}});
}

void printHistoriesJson(std::span<const History> histories) {
    const auto known = [](std::int64_t value) { return value != missing ? Json(value) : Json(); };
    Json list = Json::array();
    for (const History& each : histories) {
        Json windows = Json::array();
        for (const TimeWindow& window : each.windows) {
            windows.push_back({{"start", formatDate(window.start)},
                               {"samples", window.samples},
                               {"max_ns", window.max},
                               {"real_time_frames_s", known(window.ownRate)},
                               {"other_frames_s", known(window.otherRate)}});
        }
        Json changes = Json::array();
        for (const History::Change& change : each.changes) {
            changes.push_back({{"time", formatDate(change.time)},
                               {"kernel", change.ofKernel},
                               {"words", change.words}});
        }
        list.push_back({{"watch", each.name},
                        {"span", wordFor(each.to - each.from, historySpans())},
                        {"metric", metricKey(each.metric)},
                        {"origin", originKey(each.origin)},
                        {"runs", each.runs},
                        {"runs_with_warnings", each.warnedRuns},
                        {"cycles", each.cycles()},
                        {"max_ns", each.windows.empty() ? Json() : Json(each.worst()->max)},
                        {"worst_run", each.worstRun ? Json(number(*each.worstRun)) : Json()},
                        {"lost", orNull(each.lost)},
                        {"missed_deadlines", orNull(each.missedDeadlines)},
                        {"changes", changes},
                        {"windows", std::move(windows)}});
    }
    print({{"histories", std::move(list)}});
}

} // namespace takt::cli
