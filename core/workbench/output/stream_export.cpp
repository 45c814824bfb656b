#include "core/workbench/output/stream_export.h"

#include "core/measure/measure.h"
#include "core/measure/streams/warm_up.h"
#include "core/tables/table_text.h"
#include "core/workbench/output/output_file.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace takt {
namespace {

/// One column of a track, by the number of its row. It is quickest with numbers that rise.
class ColumnByRow {
public:
    ColumnByRow(const TrackReader& track, std::string_view column)
        : track_(track), column_(track.info().findColumn(column)) {}

    /// `row` is from 1.
    std::int64_t at(std::int64_t row) {
        if (row <= before_) {
            before_ = 0;
            next_ = 0;
            values_.clear();
        }
        while (column_ && row > before_ + std::ssize(values_) && next_ < track_.chunkCount()) {
            before_ += std::ssize(values_);
            track_.read(next_++, *column_, values_);
        }
        const auto place = static_cast<std::size_t>(row - before_ - 1);
        return place < values_.size() ? values_[place] : missing;
    }

private:
    const TrackReader& track_;
    std::optional<std::size_t> column_;
    std::size_t next_ = 0;
    std::int64_t before_ = 0;
    std::vector<std::int64_t> values_;
};

class StreamTable {
public:
    explicit StreamTable(const std::string& path) : file_(path) {
        file_.write("run,stream,metric,origin,time_ns,frame,counter,packet,value_ns,left_out\n");
    }

    void add(const Run& run, const Measurement& measurement, const Tracks& tracks,
             const Progress& progress) {
        Recipe recipe = measurement.recipe.value();
        Extent counted{missing, std::numeric_limits<std::int64_t>::max()};
        if (Adjustment& chosen = recipe.adjustment; chosen.warmUp || chosen.until) {
            counted = measure(tracks, measurement.metric, recipe, progress.part(0, 0.1))
                          .samples.track.extent(Samples::frame);
            chosen = {.periodNs = measurement.summary.periodNs};
        }
        const Samples samples =
            measure(tracks, measurement.metric, recipe, progress.part(0.1, 0.3)).samples;
        const auto track = (recipe.stream ? withoutWarmUp(tracks) : tracks).at(recipe.track);
        ColumnByRow counters(*track, columns::sequence);
        ColumnByRow packets(*track, columns::packet);
        const bool ofReplies = recipe.as<ReplyRecipe>() != nullptr;
        const bool timed = measurement.backing() == Backing::times;
        const std::string owner =
            fmt::format("{},{},{},{},", number(run.id.value()), csvCell({measurement.name}),
                        metricKey(measurement.metric), originKey(run.origin));
        forEachSample(samples, progress.part(0.3, 1),
                      [&](Nanos time, std::int64_t frame, std::int64_t value) {
                          text_.append(owner);
                          put(timed ? time : missing);
                          put(frame);
                          put(ofReplies ? frame - 1 : counters.at(frame));
                          put(ofReplies ? missing : packets.at(frame));
                          fmt::format_to(fmt::appender(text_), FMT_COMPILE("{},{}\n"),
                                         samples.sample(value),
                                         frame < counted.min || frame > counted.max ? "yes" : "no");
                          if (text_.size() >= bytesAtOnce) {
                              flush();
                          }
                      });
        rows_ += samples.count();
    }

    std::int64_t commit() {
        flush();
        file_.commit();
        return rows_;
    }

private:
    static constexpr std::size_t bytesAtOnce = std::size_t{1} << 20;

    void put(std::int64_t value) {
        if (value != missing) {
            fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), value);
        }
        text_.push_back(',');
    }

    void flush() {
        file_.write({text_.data(), text_.size()});
        text_.clear();
    }

    OutputFile file_;
    fmt::memory_buffer text_;
    std::int64_t rows_ = 0;
};

std::vector<const Measurement*> measurementsOf(const Picked& picked, Streams streams) {
    std::vector<const Measurement*> chosen;
    for (const Measurement& each : picked.run.measurements) {
        const auto* readings = each.recipeAs<Readings>();
        const bool pools =
            (readings != nullptr && !readings->pooled.empty()) ||
            (each.metric == Metric::roundTrip && &each == picked.run.measurements.data() &&
             each.summary.of(&ReplySummary::group) == true);
        if (each.backing() >= Backing::order &&
            (streams == Streams::every ? !pools : &each == &picked.measurement())) {
            chosen.push_back(&each);
        }
    }
    if (chosen.empty()) {
        throw InputError(fmt::format(
            "'{}' has no samples to write.{}", picked.run.name,
            picked.run.measurements.empty() ? "" : " " + whyNotAlong(picked.measurement())));
    }
    return chosen;
}

} // namespace

std::int64_t exportStreams(const Workbench& workbench, std::span<const Picked> runs,
                           Streams streams, const std::string& path, const Progress& progress) {
    if (endingOf(path) != ".csv") {
        throw InputError(fmt::format("Samples are written as CSV. End '{}' in .csv.", path));
    }
    std::vector<std::vector<const Measurement*>> chosen;
    for (const Picked& picked : runs) {
        chosen.push_back(measurementsOf(picked, streams));
    }
    StreamTable table(path);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        Run run = runs[index].run;
        const Tracks tracks = workbench.soundTracks(run, progress.silent());
        Steps steps(progress.step(index, runs.size()), chosen[index].size());
        for (const Measurement* each : chosen[index]) {
            table.add(run, *each, tracks, steps.next());
        }
    }
    return table.commit();
}

} // namespace takt
