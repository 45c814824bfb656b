// A generated isochron.dat. peer_results_test.cpp has isochron itself read one.
#pragma once

#include "tests/support/captures.h"

namespace takt::test {

/// The times are the NICs', from when the frame was due.
struct IsochronFrame {
    std::int64_t leftNs = 8;
    std::int64_t cameNs = 1208;
    bool received = true;
    /// Otherwise the receiver has only its software timestamp.
    bool receivedInHardware = true;
};

/// Frame n, from 1 on, is due n milliseconds after `today`.
inline std::string isochronLog(const std::vector<IsochronFrame>& frames, std::int64_t planned) {
    const auto word = [](std::int64_t value, int bytes = 8) {
        return bytesOf(static_cast<std::uint64_t>(value), bytes);
    };
    std::string sends;
    std::string receives;
    for (std::int64_t id = 0; const IsochronFrame& frame : frames) {
        const std::int64_t due = today + ++id * millisecond;
        const std::int64_t came = due + frame.cameNs;
        sends += word(id, 4) + word(0, 4) + word(due) + word(due - 390'000) +
                 word(due + frame.leftNs) + word(due - 9000) + word(due - 20'000);
        receives += frame.received
                        ? word(id, 4) + word(0, 4) + word(came + 9000) +
                              word(frame.receivedInHardware ? came : 0) + word(came + 5000)
                        : std::string(32, '\0');
    }
    return "ISOCHRON" + word(4, 4) + word(planned, 4) + word(64, 2) + word(10, 2) + word(0, 4) +
           word(today) + word(400'000) + word(0) + word(millisecond) + word(0) + word(96) +
           word(96 + std::ssize(sends)) + word(std::ssize(sends), 4) +
           word(std::ssize(receives), 4) + word(0) + sends + receives;
}

} // namespace takt::test
