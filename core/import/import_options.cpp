#include "core/import/import_options.h"

#include "capture/read_capture.h"
#include "core/model/units.h"
#include "core/model/words.h"

namespace takt {
namespace {

Nanos parseUnit(const std::string& text) {
    return oneOf<Nanos>(text == "µs" ? "us" : text,
                        {{"ns", 1}, {"us", 1000}, {"ms", 1'000'000}, {"s", nanosPerSecond}});
}

Metric parseColumnMetric(const std::string& text) {
    Vocabulary<Metric> words;
    for (const MetricTraits& each : allMetrics()) {
        if (each.isImportable) {
            words.emplace_back(each.key, each.metric);
        }
    }
    return oneOf(text, words);
}

} // namespace

void checkFilter(const std::string& expression) {
    const Filter compiled(expression);
}

const std::vector<ImportOption>& importOptions() {
    using For = ImportOption::For;
    using Text = const std::string&;
    static const std::vector<ImportOption> options{
        {"filter", "BPF", "Only the frames that match, as for tcpdump: 'udp dst port 7788'",
         For::captures,
         [](ImportOptions& all, Text text) {
             checkFilter(text);
             all.filter = text;
         }},
        {"period", "PERIOD", "The cycle time, such as 1ms or 4800Hz; else it is inferred", For::all,
         [](ImportOptions& all, Text text) { all.periodNs = parsePeriod(text); }},
        {"deadline", "DURATION", "For round trips and other latencies, such as 1ms", For::all,
         [](ImportOptions& all, Text text) { all.deadlineNs = parseDuration(text); }},
        {"trailer", "FORMAT,ORDER,OFFSET",
         "A tap's timestamp, so many bytes before each record's end: s-ns,big,12. Or ns, 32.32, "
         "8ns",
         For::captures,
         [](ImportOptions& all, Text text) { all.trailer = Trailer::parse(text).text(); }},
        {"counter", "OFFSET,BYTES,ORDER",
         "A sequence number in the UDP or Ethernet payload: 8,2,little", For::captures,
         [](ImportOptions& all, Text text) {
             UserCounter::parse(text);
             all.counter = text;
         }},
        {"unit", "UNIT", "ns, us, ms or s, for numbers whose file does not say", For::results,
         [](ImportOptions& all, Text text) { all.unit = parseUnit(text); }},
        {"column", "NAME|NUMBER", "The CSV columns to measure, with commas between; or none",
         For::results, [](ImportOptions& all, Text text) { all.columns = text; }},
        {"metric", "WORD",
         "round_trip, one_way_delay, wakeup_latency, launch_error or period_deviation",
         For::results, [](ImportOptions& all, Text text) { all.metric = parseColumnMetric(text); }},
        {"time-column", "NAME|NUMBER", "The CSV column of times; or none", For::results,
         [](ImportOptions& all, Text text) { all.timeColumn = text; }},
        {"time-unit", "UNIT", "That column's unit, if it is not the same", For::results,
         [](ImportOptions& all, Text text) { all.timeUnit = parseUnit(text); }},
        {"tick", "PERIOD",
         "For a CSV that counts a timer's ticks: one tick, such as 12.5ns or 80MHz", For::results,
         [](ImportOptions& all, Text text) { all.tickNs = parsePeriod(text, 0.01); }},
        {"decimal", "WORD", "point or comma, where 1,234 could be either", For::results,
         [](ImportOptions& all, Text text) {
             all.decimalMark = oneOf<char>(text, {{"point", '.'}, {"comma", ','}});
         }}};
    return options;
}

} // namespace takt
