#pragma once

#include <cstdint>
#include <vector>

namespace takt {

/// Sequence numbers, as ranges: a day's run without a gap takes one.
class SequenceSet {
public:
    /// From `first` up to, but not including, `end`.
    struct Range {
        std::int64_t first;
        std::int64_t end;
    };

    /// They may overlap, and be in any order.
    explicit SequenceSet(std::vector<Range> ranges = {});

    std::int64_t size() const;
    /// One past its highest number; 0 if it is empty.
    std::int64_t end() const { return ranges_.empty() ? 0 : ranges_.back().end; }
    bool contains(std::int64_t number) const;
    /// From its lowest number to its highest.
    SequenceSet hull() const;
    SequenceSet operator-(const SequenceSet& other) const;
    SequenceSet operator&(const SequenceSet& other) const { return *this - (*this - other); }

private:
    std::vector<Range> ranges_;
};

} // namespace takt
