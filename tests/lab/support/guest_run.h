#pragma once

#include "tests/probes/support/frame.h"
#include "tests/probes/support/recording.h"

#include <optional>

namespace takt::test {

inline constexpr std::int64_t studyMarginNs = 400'000;
inline constexpr std::int64_t studyDeltaNs = 150'000;

struct CapturedFrame {
    std::int64_t arrivalUtc = 0;
    std::optional<int> vlan;
    std::optional<int> pcp;
    int etherType = 0;
    ProbeHeader header;

    /// Arrival minus the intended time, both on CLOCK_TAI.
    std::int64_t launchErrorNs() const {
        return arrivalUtc + header.taiOffsetS * 1'000'000'000LL - header.intended;
    }
};

struct EtfCounters {
    std::int64_t packets = 0;
    std::int64_t drops = 0;
    std::int64_t overlimits = 0;
};

/// The files that one run of guest/scenarios/launch-time.sh left.
class GuestRun {
public:
    explicit GuestRun(std::string name) : name_(std::move(name)) {}

    std::string capturePath() const { return path(".pcap"); }
    std::string recordingPath() const { return path(".takt"); }

    int status() const;
    std::string summary() const;
    Recording recording() const;
    /// As read by libpcap. Throws on a frame that is not the probe's.
    std::vector<CapturedFrame> frames() const;
    Column capturedSequences() const;
    /// After the run, counted from when the qdisc was made. Empty if there was no etf.
    std::optional<EtfCounters> etf() const;

private:
    std::string path(const std::string& suffix) const;

    std::string name_;
};

} // namespace takt::test
