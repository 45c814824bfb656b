#include "core/store/format_1/warnings.h"

#include <algorithm>
#include <array>

namespace takt::format_1 {
namespace {

constexpr Meaning noted(std::string_view code) {
    return {code, false, false};
}
constexpr Meaning doubted(std::string_view code) {
    return {code, true, false};
}
constexpr Meaning notedAgain(std::string_view code) {
    return {code, false, true};
}
constexpr Meaning doubtedAgain(std::string_view code) {
    return {code, true, true};
}

struct Known {
    /// The first of these that a warning holds gives its meaning.
    std::string_view words;
    Meaning meaning;
};

constexpr auto known = std::to_array<Known>({
    // A capture
    {" that had another kind.", doubted("mixed_timestamps")},
    {") do not rise and keep pace with the records' own times", doubted("timestamps_off_pace")},
    {" bytes whose layout is not known", noted("unknown_trailer")},
    {" with no usable time", doubted("untimed_frames")},
    {" with a bad FCS or a receive error", noted("damaged_frames")},
    {" whose preempted pieces are not all there", noted("damaged_frames")},
    {"Counted but did not measure ", noted("unknown_link")},
    {"The capture itself dropped ", noted("capture_drops")},
    {"The filter matches no frame.", noted("empty_filter")},
    {". Use a filter to reach them.", doubted("too_many_streams")},
    {" into time order. If the capture's clock stepped", noted("sorted")},
    {"The counter given advances steadily in no stream", noted("counter_unused")},
    {"The deadline was not used: ", noted("option_unused")},
    {"The period was not used: ", noted("option_unused")},
    {"The options for columns and units were not used: ", noted("option_unused")},
    // A file that is cut off
    {" before that.", doubted("cut_file")},
    {"The file seems to be cut off in its last line", doubted("cut_file")},
    {" is cut off", doubted("cut_file")},
    {"ping's summary is missing", doubted("cut_file")},
    // A delay
    {" could not be told from another.", noted("identical_frames")},
    {" left before the later capture began or after it ended.", noted("captures_overlap")},
    {"No frame is in both captures.", noted("nothing_paired")},
    {"No frame was seen on two ports", noted("nothing_paired")},
    // Other tools' results
    {"' is read in the same unit as the samples.", noted("unit_assumed")},
    {"cyclictest's text is read as µs", noted("unit_assumed")},
    {"Not measured, as they are times of frames too: ", noted("column_left_out")},
    {"Not measured, for want of a unit of time: ", noted("column_left_out")},
    {". If it is not, give --metric.", noted("metric_assumed")},
    {" with no time and no value.", noted("rows_left_out")},
    {" of sums or remarks below the data.", noted("rows_left_out")},
    {" with no frame's number.", noted("rows_left_out")},
    {"No value in ", noted("blank_values")},
    {", measured all the same. If that stands for no reply", doubted("negative_round_trip")},
    {", is in cyclictest's summary but not among", doubted("samples_missing")},
    {", and not in the first measurement.", noted("worst_thread")},
    {"Its bins do not add up to cyclictest's own total", doubted("histogram_altered")},
    {"This is the whole round trip. irtt's own RTT", noted("whole_round_trip")},
    {"sockperf reports half the round trip.", noted("whole_round_trip")},
    {"isochron did not check that the two clocks", noted("sync_unchecked")},
    {" ping gave only a bound", noted("bounded_values")},
    {" tables, which are pooled.", noted("tables_pooled")},
    // A probe's recording
    {" never ended its recording: ", doubted("unfinished")},
    {" was stopped before its last cycle.", doubted("unfinished")},
    {" stopped, as its clock was ", doubted("clock_stepped")},
    {" samples because its output was read too slowly.", doubted("samples_overrun")},
    {"Launch time was not honoured: ", doubted("launch_time_ignored")},
    {"etf could not hold ", noted("etf_unheld")},
    {" from strangers.", noted("probe_trouble")},
    {", which count as lost. Raise net.core.rmem_max", noted("probe_trouble")},
    {" was told by ICMP that ", noted("probe_trouble")},
    {" got less back than it sent for ", noted("probe_trouble")},
    {" from responders past the limit of 1,000", noted("probe_trouble")},
    // A run of a plan
    {"The workbench ended, or could no longer save", doubted("unfinished")},
    {", which may show as a gap or as loss.", doubted("damaged")},
    {"The workspace is damaged in ", doubted("damaged")},
    {" stopped arriving for most of the run.", doubted("load_failed")},
    {" stopped arriving for ", noted("load_faltered")},
    {" asked for. Something shapes it, or cannot keep up.", noted("load_faltered")},
    {"No frame left the sender", doubted("no_frames")},
    {"No frame was seen. Check the address", doubted("no_frames")},
    {"Without offload, etf sends each frame about its delta", noted("etf_sends_early")},
    {"The NIC did not hold the frames until their launch time", doubted("launch_time_ignored")},
    {" left with PCP 0, so a switch took them for best effort.", noted("no_pcp")},
    {"Its gate is closed at its offset of ", noted("gate_closed")},
    {" during the run, and its stamps jump there.", doubted("clock_stepped")},
    {"The capture is on the interface that sends", noted("capture_unused")},
    {" lost its lock during the run", noted("lock_lost")},
    {" changed during the run, from '", doubted("setting_lost")},
    {"' before the run, and '", noted("setting_changed")},
    // From the times of a stream
    {"It is not periodic, and is measured against the period given.", notedAgain("not_periodic")},
    {"Its own period is ", notedAgain("period_differs")},
    {" periods; the longest lasted ", notedAgain("pauses")},
    {" of the counter: it jumped further", doubtedAgain("restart")},
    {"Its clock stepped back ", doubtedAgain("clock_stepped")},
    // From one-way delays
    {"The two clocks differ", doubtedAgain("clocks_differ")},
    {"The two clocks probably differ", doubtedAgain("clocks_differ")},
    {"Some delays are negative, so the clocks differ by ", doubtedAgain("clocks_differ")},
    {"The delay drifts steadily, by ", doubtedAgain("clocks_drift")},
    // From the fates of a probe's frames
    {" dropped by the sender's etf, as too late.", notedAgain("dropped_late")},
    {" dropped by the sender's etf, as expired.", notedAgain("dropped_expired")},
    {" refused by the sender's socket: ", notedAgain("refused")},
    {" never reached the sender's driver", notedAgain("never_left")},
    {" never left the client: ", notedAgain("never_left")},
    {" left outside the gate of the schedule.", notedAgain("outside_gate")},
    {" dropped by the capture itself", notedAgain("capture_drops")},
    {" lost on the wire.", notedAgain("lost_on_wire")},
    {" sent but not seen. ", notedAgain("not_seen")},
    {" may or may not have arrived: ", doubtedAgain("fate_unknown")},
    {" had neither a send stamp nor a drop report.", doubtedAgain("fate_unknown")},
    // From which of a probe's tracks there are
    {" NIC made no hardware stamps", notedAgain("no_hardware_timestamps")},
    {" is unknown: the two clocks are evidently not synchronised",
     notedAgain("clocks_unsynchronised")},
    {"There are no kernel send stamps, so this is the deviation", doubtedAgain("send_calls_only")},
    {"These stamps were taken before the NIC held the frames",
     doubtedAgain("stamped_before_offload")},
    {"The tap's recording is not attached", doubtedAgain("tap_not_attached")},
    {"Never answered: ", notedAgain("silent_responders")},
    {" never answered. List their addresses", notedAgain("silent_responders")},
    {"Answered, though not listed", notedAgain("unlisted_responders")},
    {"Nothing says who should answer", notedAgain("responders_unknown")},
    // These have few words of their own, so they come last
    {"` failed: ", doubted("device_failed")},
    {" failed: ", doubted("probe_failed")},
    {"'. ", noted("setting_changed")},
});

} // namespace

Meaning meaningOf(std::string_view warning) {
    const auto* found = std::ranges::find_if(known, [&](const Known& each) {
        return warning.find(each.words) != std::string_view::npos;
    });
    return found != known.end() ? found->meaning : noted("older");
}

Json noticeOf(const Meaning& meaning, const std::string& words) {
    return {
        {"code", meaning.code}, {"effect", meaning.isDoubt ? "doubt" : "note"}, {"text", words}};
}

std::int64_t recordsSorted(std::string_view warning) {
    if (meaningOf(warning).code != "sorted") {
        return 0;
    }
    constexpr std::int64_t most = 1'000'000'000'000;
    std::int64_t count = 0;
    for (const char each : warning) {
        count = each >= '0' && each <= '9' ? std::min(count * 10 + (each - '0'), most) : count;
    }
    return std::max<std::int64_t>(count, 1);
}

} // namespace takt::format_1
