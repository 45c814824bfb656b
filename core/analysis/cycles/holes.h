#pragma once

#include <cstdint>
#include <vector>

namespace takt {

/// The numbers that a counter has passed over, and that have not come since.
class Holes {
public:
    /// From `first` up to, but not including, `end`: all below the others, or all above.
    void open(std::int64_t first, std::int64_t end);
    bool contains(std::int64_t number) const;
    /// False if it is in no hole.
    bool fill(std::int64_t number);
    /// They still count, but none can be filled, as the numbers now mean other frames.
    void seal() { ranges_.clear(); }

    std::int64_t size() const { return size_; }

private:
    struct Range {
        std::int64_t first;
        std::int64_t end;
    };

    std::vector<Range>::const_iterator find(std::int64_t number) const;

    std::vector<Range> ranges_;
    std::int64_t size_ = 0;
};

} // namespace takt
