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
    /// From its lowest number to its highest.
    SequenceSet hull() const;
    SequenceSet operator-(const SequenceSet& other) const;
    SequenceSet operator&(const SequenceSet& other) const { return *this - (*this - other); }

private:
    std::vector<Range> ranges_;
};

} // namespace takt
