// A generated link between a PTP master and a slave, with a tap that runs fast. From IEEE 1588's
// description of the messages.
#pragma once

#include "tests/support/captures.h"

namespace takt::test {

struct PtpLink {
    static constexpr std::int64_t syncInterval = 125 * millisecond;
    /// From each end to the tap.
    static constexpr std::int64_t masterDelay = 300;
    static constexpr std::int64_t slaveDelay = 700;
    static constexpr std::int64_t slaveAhead = 42;
    static constexpr std::int64_t tapPpm = 20;

    int domain = 0;
    /// The last digit of the master's addresses.
    int masterNumber = 1;
    std::int64_t firstSync = 0;
    bool twoStep = true;
    bool peerDelay = true;
    bool overUdp = false;
    std::int64_t syncs = 80;
    /// Of each Sync: what is wrong with its time, and what transparent clocks added.
    std::function<std::int64_t(std::int64_t)> error = [](std::int64_t) { return 0; };
    std::function<std::int64_t(std::int64_t)> residence = [](std::int64_t) { return 0; };
    std::optional<std::int64_t> unfollowed;
    /// From this Sync on, another grandmaster is announced.
    std::optional<std::int64_t> succession;

    /// Network time counts from `today`, and the tap's from another day.
    static std::int64_t tapTime(std::int64_t sinceToday);
    /// In time order. What the master sends is on interface 0, and the rest on 1.
    Records records() const;
};

/// Sorts them, and gives the file two interfaces.
std::string tapFile(Records& records);

} // namespace takt::test
