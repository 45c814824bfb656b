#include "core/model/packed_column.h"

#include <endian.h>

#include <bit>
#include <cstring>
#include <stdexcept>

namespace takt {
namespace {

constexpr std::size_t wordBytes = 8;
constexpr std::size_t headBytes = 2 * wordBytes;

void putWord(std::uint8_t* at, std::int64_t value) {
    const std::uint64_t word = htole64(static_cast<std::uint64_t>(value));
    std::memcpy(at, &word, wordBytes);
}

std::uint64_t getWord(const std::uint8_t* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, wordBytes);
    return le64toh(word);
}

} // namespace

PackedColumn pack(std::span<const std::int64_t> values) {
    const std::size_t deltas = values.size() - 1;
    Extent extent;
    Extent deltaExtent;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (values[row] != missing) {
            extent.add({values[row], values[row]});
        }
        if (row > 0) {
            const std::int64_t delta = wrappingDifference(values[row], values[row - 1]);
            deltaExtent.add({delta, delta});
        }
    }
    const std::int64_t base = deltas > 0 ? deltaExtent.min : 0;
    const auto spread =
        deltas > 0 ? static_cast<std::uint64_t>(wrappingDifference(deltaExtent.max, base)) : 0;
    const std::size_t planes = (static_cast<std::size_t>(std::bit_width(spread)) + 7) / 8;

    PackedColumn column{values.size(), extent,
                        std::vector<std::uint8_t>(headBytes + planes * deltas)};
    putWord(column.bytes.data(), values.front());
    putWord(column.bytes.data() + wordBytes, base);
    const std::int64_t* in = values.data();
    for (std::size_t plane = 0; plane < planes; ++plane) {
        std::uint8_t* out = column.bytes.data() + headBytes + plane * deltas;
        for (std::size_t at = 0; at < deltas; ++at) {
            const auto excess = static_cast<std::uint64_t>(
                wrappingDifference(wrappingDifference(in[at + 1], in[at]), base));
            out[at] = static_cast<std::uint8_t>(excess >> (8 * plane));
        }
    }
    return column;
}

std::size_t packedSizeLimit(std::size_t rows) {
    return headBytes + wordBytes * rows;
}

void unpack(const PackedColumn& column, std::vector<std::int64_t>& values) {
    const std::size_t deltas = column.rows - 1;
    const std::size_t planeBytes = column.bytes.size() - headBytes;
    const std::size_t planes = deltas > 0 ? planeBytes / deltas : 0;
    if (column.rows == 0 || column.bytes.size() < headBytes || planes > wordBytes ||
        planes * deltas != planeBytes) {
        throw std::invalid_argument("its size does not fit its number of rows");
    }

    values.assign(column.rows, 0);
    // Unsigned, because deltas wrap.
    auto* out = reinterpret_cast<std::uint64_t*>(values.data());
    for (std::size_t plane = 0; plane < planes; ++plane) {
        const std::uint8_t* in = column.bytes.data() + headBytes + plane * deltas;
        for (std::size_t at = 0; at < deltas; ++at) {
            out[at + 1] |= std::uint64_t{in[at]} << (8 * plane);
        }
    }
    const std::uint64_t base = getWord(column.bytes.data() + wordBytes);
    std::uint64_t value = getWord(column.bytes.data());
    out[0] = value;
    for (std::size_t row = 1; row <= deltas; ++row) {
        value += base + out[row];
        out[row] = value;
    }
}

} // namespace takt
