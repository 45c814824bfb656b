#pragma once

#include "core/model/time.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace takt {

/// The smallest and largest of some values, not counting missing ones.
struct Extent {
    std::int64_t min = std::numeric_limits<std::int64_t>::max();
    std::int64_t max = std::numeric_limits<std::int64_t>::min();

    bool empty() const { return min > max; }
    void add(const Extent& other) {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
};

/// One column of one chunk. `bytes` is part of the workspace format: the first value and the
/// smallest delta (little-endian, 8 bytes each), then each delta's excess over the smallest, as
/// byte planes from the lowest up. Planes that would be all zero are left off, so a steady counter
/// takes 16 bytes and a time with microseconds of jitter about two bytes a row.
struct PackedColumn {
    std::size_t rows = 0;
    Extent extent;
    std::vector<std::uint8_t> bytes;
};

/// `values` must not be empty.
PackedColumn pack(std::span<const std::int64_t> values);
/// Each column of a table that is given row after row.
std::vector<PackedColumn> packRows(std::span<const std::int64_t> rows, std::size_t width);
/// The most bytes that a column of so many rows can take.
std::size_t packedSizeLimit(std::size_t rows);
/// Throws std::invalid_argument if the bytes do not fit the number of rows.
void unpack(std::span<const std::uint8_t> bytes, std::size_t rows,
            std::vector<std::int64_t>& values);
inline void unpack(const PackedColumn& column, std::vector<std::int64_t>& values) {
    unpack(column.bytes, column.rows, values);
}

} // namespace takt
