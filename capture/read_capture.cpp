#include "capture/read_capture.h"

#include "capture/link_layer.h"
#include "capture/pcap_reader.h"
#include "capture/pcapng_reader.h"
#include "capture/stream_collector.h"
#include "core/model/text.h"

#include <fmt/core.h>

#include <map>

namespace takt {
namespace {

constexpr std::int64_t framesBetweenReports = 32768;

/// The frames that did not become samples, by cause.
struct Unmeasured {
    std::map<std::uint16_t, std::int64_t> undecoded;
    std::int64_t untimed = 0;
    std::int64_t accepted = 0;
    bool refusedTagged = false;
};

std::unique_ptr<FrameSource> open(InputFile& file) {
    try {
        return isPcapng(file) ? openPcapng(file) : openPcap(file);
    } catch (const BrokenFile& broken) {
        throw InputError(
            fmt::format("{} has no whole header: the file {}.", file.path(), broken.what()));
    }
}

std::string_view whyUndecoded(std::uint16_t linkType) {
    switch (linkType) {
    case ethernetLink:
        return "too short for an Ethernet header";
    case fullFrameLink:
        return "preempted, or not a whole Ethernet frame";
    default:
        return "only Ethernet and ProfiShark's full frames are read";
    }
}

void explain(const Unmeasured& unmeasured, bool filtered, Capture& capture) {
    for (const auto& [linkType, count] : unmeasured.undecoded) {
        capture.warnings.push_back(fmt::format("Counted but did not measure {} of {}: {}.",
                                               formatCount(count, "frame"), linkTypeName(linkType),
                                               whyUndecoded(linkType)));
    }
    if (unmeasured.untimed > 0) {
        capture.warnings.push_back(
            fmt::format("Counted but did not measure {} with no usable time.",
                        formatCount(unmeasured.untimed, "frame")));
    }
    if (filtered && unmeasured.accepted == 0 && capture.frames > 0) {
        capture.warnings.push_back(fmt::format(
            "The filter matches no frame.{}",
            unmeasured.refusedTagged
                ? " Some have a VLAN tag, which a filter must name: 'udp or (vlan and udp)'."
                : ""));
    }
}

} // namespace

bool isCapture(const InputFile& file) {
    return isPcap(file) || isPcapng(file);
}

Capture readCapture(InputFile& file, const std::optional<Filter>& filter,
                    const Progress& progress) {
    return readCapture(
        *open(file), filter, [&] { file.reportPosition(progress); }, progress);
}

Capture readCapture(FrameSource& source, const std::optional<Filter>& filter,
                    const std::function<void()>& report, const Progress& progress) {
    Capture capture;
    StreamCollector collector;
    Unmeasured unmeasured;
    try {
        for (Frame frame; source.next(frame);) {
            if (++capture.frames % framesBetweenReports == 0) {
                report();
            }
            if (!unwrapEthernet(frame)) {
                ++unmeasured.undecoded[frame.linkType];
            } else if (!filter || filter->accepts(frame)) {
                ++unmeasured.accepted;
                unmeasured.untimed += frame.time == missing ? 1 : 0;
                collector.add(frame);
            } else if (unmeasured.accepted == 0 && dissect(frame.bytes).addresses.vlans[0] != 0) {
                unmeasured.refusedTagged = true;
            }
        }
    } catch (const BrokenFile& broken) {
        capture.whole = false;
        capture.warnings.push_back(fmt::format("The file {}. Read the {} before that.",
                                               broken.what(),
                                               formatCount(capture.frames, "whole record")));
    }
    explain(unmeasured, filter.has_value(), capture);
    capture.streams = collector.finish(source.ports(), capture.warnings, progress);
    return capture;
}

} // namespace takt
