#pragma once

#include <cstdint>
#include <deque>
#include <limits>

namespace takt {

/// The numbers that a counter has passed over, and that have not come since.
class Holes {
public:
    /// Older ones still count, but none of them can be filled.
    static constexpr std::size_t mostRemembered = std::size_t{1} << 16;

    /// From `first` up to, but not including, `end`: all below the others, or all above.
    void open(std::int64_t first, std::int64_t end);
    bool contains(std::int64_t number) const;
    /// False if it is in no hole.
    bool fill(std::int64_t number);
    /// It may or may not be in one of the older holes.
    bool isForgotten(std::int64_t number) const { return number < forgottenBelow_; }
    /// They still count, but none can be filled, as the numbers now mean other frames.
    void seal() {
        ranges_.clear();
        forgottenBelow_ = std::numeric_limits<std::int64_t>::min();
    }

    std::int64_t size() const { return size_; }

private:
    struct Range {
        std::int64_t first;
        std::int64_t end;
    };

    std::deque<Range>::const_iterator find(std::int64_t number) const;

    std::deque<Range> ranges_;
    std::int64_t size_ = 0;
    std::int64_t forgottenBelow_ = std::numeric_limits<std::int64_t>::min();
};

} // namespace takt
