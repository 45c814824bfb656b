#pragma once

#include "capture/frame_source.h"

#include <unordered_set>

namespace takt {

/// Takes the FCS off one port's frames. Files seldom say whether they keep it; one that is right
/// proves it. That holds only for its sender, as a host's own frames are captured before they have
/// one.
class FcsCheck {
public:
    /// For a frame that is read ahead, so that those before it can be judged too.
    void learnFrom(const Frame& frame) { learntRight(frame); }
    /// Marks the frame as damaged if its FCS is wrong.
    void takeOff(Frame& frame);

    /// The trial is over, and showed none.
    bool isAbsent() const { return trialsLeft_ == 0 && senders_.empty(); }

private:
    bool learntRight(const Frame& frame);

    int trialsLeft_ = 32;
    std::unordered_set<std::uint64_t> senders_;
};

} // namespace takt
