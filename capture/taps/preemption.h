#pragma once

#include "capture/frame_source.h"

#include <map>

namespace takt {

/// Puts together the frames that 802.3br sent in pieces. Each has the time of its first piece.
class Preemption {
public:
    enum class Piece { notOne, held, completes };

    /// `record` is a full frame. If it completes a frame, it becomes that, with its FCS, and is
    /// valid until the next call.
    Piece take(Frame& record);
    /// Frames that were begun and never finished, and pieces of none.
    std::int64_t incomplete() const;

private:
    struct Begun {
        Frame first;
        std::vector<std::uint8_t> bytes;
        bool open = false;
    };

    std::map<std::uint32_t, Begun> byPort_;
    std::int64_t incomplete_ = 0;
};

} // namespace takt
