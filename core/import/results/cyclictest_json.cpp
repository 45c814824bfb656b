#include "core/import/results/cyclictest_threads.h"
#include "core/import/results/formats.h"
#include "core/import/results/json_file.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <QDateTime>

namespace takt {
namespace {

void takeThread(const nlohmann::json& thread, Nanos unit, ToolResult& result) {
    Readings& readings = result.readings;
    const auto statistic = [&](const char* key) {
        return thread.at(key).get<double>() * static_cast<double>(unit);
    };
    const auto cycles = wholeIn(thread.at("cycles"));
    if (cycles > 0) {
        readings.statistics = {.count = cycles,
                               .min = statistic("min"),
                               .mean = statistic("avg"),
                               .max = statistic("max")};
    }
    Int128 inBins = 0;
    const nlohmann::json histogram = thread.value("histogram", nlohmann::json::object());
    for (const auto& bin : histogram.items()) {
        const std::optional<Nanos> latency = scaledNumber(bin.key(), unit);
        if (!latency) {
            throw InputError(
                fmt::format("The histogram of {} has a bin '{}', which is not a number.",
                            result.name, singleLine(bin.key())));
        }
        inBins += result.bins[*latency] = std::max<std::int64_t>(wholeIn(bin.value()), 0);
    }
    readings.binned = inBins > 0;
    readings.overflows = inBins < cycles ? static_cast<std::int64_t>(cycles - inBins) : 0;
}

} // namespace

std::optional<RunData> readCyclictestJson(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions("\"resolution_in_ns\"") &&
        !(file.mentions("\"num_threads\"") && file.mentions("\"thread\""))) {
        return std::nullopt;
    }
    return readJson(file, {}, [&](const nlohmann::json& document) {
        const Nanos unit = wholeIn(document.value("resolution_in_ns", nlohmann::json(0))) != 0
                               ? 1
                               : nanosPerMicrosecond;
        RunData data = resultsRun("cyclictest", "cyclictest");
        for (const auto& [key, pointer] : {std::pair("command", "/cmdline:"),
                                           {"kernel", "/sysinfo/release"},
                                           {"device", "/sysinfo/nodename"}}) {
            if (const std::string value = document.value(nlohmann::json::json_pointer(pointer), "");
                !value.empty()) {
                data.run.settings.set("", key, value);
            }
        }
        if (const QDateTime start = QDateTime::fromString(
                QString::fromStdString(document.value("start_time", "")), Qt::RFC2822Date);
            start.isValid() && start.date().year() >= 1970 && start.date().year() < 2200) {
            data.run.settings.setIncidental(
                "", "started_ns", std::to_string(start.toSecsSinceEpoch() * nanosPerSecond));
        }
        CyclictestThreads threads(unit);
        threads.takeCommandLine(document.value("cmdline:", ""));
        for (const auto& thread : document.at("thread").items()) {
            ToolResult& result = threads.at(wholeNumber(thread.key()).value_or(-1));
            takeThread(thread.value(), unit, result);
            // It is -1 for a thread that was not pinned.
            if (const auto cpu = wholeIn(thread.value().value("cpu", nlohmann::json(-1)));
                cpu >= 0) {
                data.run.settings.set(result.name, "cpu", std::to_string(cpu));
            }
        }
        threads.addTo(data, "", options);
        return data;
    });
}

} // namespace takt
