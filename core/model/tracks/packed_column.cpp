#include "core/model/tracks/packed_column.h"

#include "core/model/vectorised.h"

#include <endian.h>

#include <array>
#include <bit>
#include <cstring>
#include <optional>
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

/// Of the values that are there, and of the deltas.
TAKT_VECTORISED std::pair<Extent, Extent> extentsOf(std::span<const std::int64_t> values) {
    Extent own;
    Extent deltas;
    for (const std::int64_t value : values) {
        // `missing` is the least int64, so one less wraps round to the greatest.
        own.min = std::min(own.min, wrappingDifference(value, 1));
        own.max = std::max(own.max, value);
    }
    own.min += own.max != missing ? 1 : 0;
    for (std::size_t row = 1; row < values.size(); ++row) {
        const std::int64_t delta = wrappingDifference(values[row], values[row - 1]);
        deltas.min = std::min(deltas.min, delta);
        deltas.max = std::max(deltas.max, delta);
    }
    return {own, deltas};
}

TAKT_VECTORISED void writePlane(std::span<const std::int64_t> values, std::int64_t base,
                                std::size_t plane, std::uint8_t* __restrict out) {
    for (std::size_t at = 0; at + 1 < values.size(); ++at) {
        const auto excess = static_cast<std::uint64_t>(
            wrappingDifference(wrappingDifference(values[at + 1], values[at]), base));
        out[at] = static_cast<std::uint8_t>(excess >> (8 * plane));
    }
}

/// For each column, bits that are all zero if it moves by the same step from each row to the next.
TAKT_VECTORISED std::vector<std::int64_t> unevenness(std::span<const std::int64_t> rows,
                                                     std::size_t width) {
    // Several rows side by side, so that the loop is long enough for vectors.
    std::vector<std::int64_t> bits(16 * width);
    for (std::size_t first = 0; first + 2 * width < rows.size(); first += bits.size()) {
        const std::int64_t* const from = &rows[first];
        std::int64_t* __restrict const out = bits.data();
        const std::size_t count = std::min(bits.size(), rows.size() - 2 * width - first);
        for (std::size_t at = 0; at < count; ++at) {
            out[at] |= wrappingDifference(from[at + 2 * width], from[at + width]) ^
                       wrappingDifference(from[at + width], from[at]);
        }
    }
    for (std::size_t at = width; at < bits.size(); ++at) {
        bits[at % width] |= bits[at];
    }
    return bits;
}

/// Of a column with one step throughout. Empty if it wraps, or passes through `missing`.
std::optional<PackedColumn> packEven(std::int64_t first, std::int64_t second, std::size_t rows) {
    const Int128 last = first + (Int128{second} - first) * (rows - 1);
    if (first != second &&
        (first == missing || last <= missing || last > std::numeric_limits<std::int64_t>::max())) {
        return std::nullopt;
    }
    PackedColumn column = pack(std::array{first, second});
    column.rows = rows;
    column.extent.add(pack(std::array{static_cast<std::int64_t>(last)}).extent);
    return column;
}

template <std::size_t Planes>
[[gnu::always_inline]] inline void gather(const std::uint8_t* planes, std::size_t deltas,
                                          std::uint64_t base, std::uint64_t* __restrict out) {
    // The narrowest that holds them, so that most fit in a vector.
    using Excess =
        std::conditional_t<Planes <= 2, std::uint16_t,
                           std::conditional_t<Planes <= 4, std::uint32_t, std::uint64_t>>;
    for (std::size_t at = 0; at < deltas; ++at) {
        Excess excess = 0;
        for (std::size_t plane = 0; plane != Planes; ++plane) {
            excess |= static_cast<Excess>(Excess{planes[plane * deltas + at]} << (8 * plane));
        }
        out[at] = base + excess;
    }
}

/// Unsigned, because deltas wrap.
template <std::size_t Planes>
TAKT_VECTORISED void addUp(const std::uint8_t* bytes, std::size_t deltas,
                           std::uint64_t* __restrict out) {
    const std::uint64_t base = getWord(bytes + wordBytes);
    std::uint64_t value = out[0] = getWord(bytes);
    if constexpr (Planes == 0) {
        for (std::size_t at = 1; at <= deltas; ++at) {
            out[at] = value += base;
        }
        return;
    }
    gather<Planes>(bytes + headBytes, deltas, base, out + 1);
#pragma GCC unroll 8
    for (std::size_t at = 1; at <= deltas; ++at) {
        out[at] = value += out[at];
    }
}

} // namespace

PackedColumn pack(std::span<const std::int64_t> values) {
    const std::size_t deltas = values.size() - 1;
    const auto [extent, deltaExtent] = extentsOf(values);
    const std::int64_t base = deltas > 0 ? deltaExtent.min : 0;
    const auto spread =
        deltas > 0 ? static_cast<std::uint64_t>(wrappingDifference(deltaExtent.max, base)) : 0;
    const std::size_t planes = (static_cast<std::size_t>(std::bit_width(spread)) + 7) / 8;

    PackedColumn column{values.size(), extent,
                        std::vector<std::uint8_t>(headBytes + planes * deltas)};
    putWord(column.bytes.data(), values.front());
    putWord(column.bytes.data() + wordBytes, base);
    for (std::size_t plane = 0; plane < planes; ++plane) {
        writePlane(values, base, plane, column.bytes.data() + headBytes + plane * deltas);
    }
    return column;
}

std::vector<PackedColumn> packRows(std::span<const std::int64_t> rows, std::size_t width) {
    const std::vector<std::int64_t> uneven = unevenness(rows, width);
    const std::size_t count = rows.size() / width;
    std::vector<std::int64_t> values;
    std::vector<PackedColumn> columns;
    for (std::size_t column = 0; column < width; ++column) {
        // Most are counters or constants, which need not be gathered.
        std::optional<PackedColumn> even = uneven[column] == 0 && count > 1
                                               ? packEven(rows[column], rows[width + column], count)
                                               : std::nullopt;
        values.resize(count);
        for (std::size_t row = 0; !even && row < count; ++row) {
            values[row] = rows[row * width + column];
        }
        columns.push_back(even ? std::move(*even) : pack(values));
    }
    return columns;
}

std::size_t packedSizeLimit(std::size_t rows) {
    return headBytes + wordBytes * rows;
}

void unpack(std::span<const std::uint8_t> bytes, std::size_t rows,
            std::vector<std::int64_t>& values) {
    const std::size_t deltas = rows - 1;
    const std::size_t planeBytes = bytes.size() - headBytes;
    const std::size_t planes = deltas > 0 ? planeBytes / deltas : 0;
    if (rows == 0 || bytes.size() < headBytes || planes > wordBytes ||
        planes * deltas != planeBytes) {
        throw std::invalid_argument("its size does not fit its number of rows");
    }

    static constexpr std::array byPlanes{addUp<0>, addUp<1>, addUp<2>, addUp<3>, addUp<4>,
                                         addUp<5>, addUp<6>, addUp<7>, addUp<8>};
    values.resize(rows);
    byPlanes[planes](bytes.data(), deltas, reinterpret_cast<std::uint64_t*>(values.data()));
}

} // namespace takt
