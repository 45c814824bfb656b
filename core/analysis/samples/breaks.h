#pragma once

#include "core/model/event.h"

#include <deque>

namespace takt {

/// A place where a stream's frames do not simply follow one another.
struct Break {
    /// A gap is cycles without a frame that no counter explains.
    EventKind kind = EventKind::loss;
    /// The first frame after it, and that frame's number from 1.
    Nanos time = 0;
    std::int64_t frame = 0;
    /// Since the frame before.
    Nanos interval = 0;
    /// The frames that were lost or overtaken, or the cycles of a gap.
    std::int64_t count = 0;
};

/// In the order of the frames.
struct Breaks {
    SpillList<Break> all;
    /// The middle of each loss.
    SpillList<Nanos> lossTimes;
};

/// Holds back the latest breaks, as a frame that seems lost may only have been overtaken.
class BreakLog {
public:
    /// `index` is the highest that the counter has reached, with that frame.
    void add(const Break& found, std::int64_t index);
    /// The frame of that index has come after all.
    void takeBack(std::int64_t index);
    /// Nothing so far can be taken back, as the indices start again.
    void settle();
    /// Null if there are none.
    std::shared_ptr<const Breaks> finish();

private:
    struct Held {
        Break found;
        std::int64_t firstLost = 0;
        std::int64_t index = 0;
    };

    void releaseOldest();

    std::deque<Held> held_;
    std::shared_ptr<Breaks> breaks_;
};

} // namespace takt
