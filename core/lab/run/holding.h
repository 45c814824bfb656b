#pragma once

#include "core/measure/streams/frame_account.h"

namespace takt::lab {

/// What the timestamps show of a NIC that was to hold frames until their launch time.
struct Holding {
    enum class Kind { unknown, held, someEarly, someLate, early, late };

    static Holding of(const FrameAccount& account, double deltaNs);

    Kind kind = Kind::unknown;
    /// What that rests on: "by the NIC's own timestamps, the launch error was ...".
    std::string evidence;
};

} // namespace takt::lab
