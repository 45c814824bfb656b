#include "core/model/tracks/packed_column.h"

#include <endian.h>

#include <array>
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

// Before AVX2, x86 cannot compare 64-bit numbers in vectors.
// clang leaves out the constructors that only such clones call, and cannot link.
#if defined(__x86_64__) && !defined(__clang__)
#define TAKT_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define TAKT_VECTORISED
#endif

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

/// In one pass. Unsigned, because deltas wrap.
template <std::size_t Planes>
void addUp(const std::uint8_t* bytes, std::size_t deltas, std::uint64_t* __restrict out) {
    const std::uint64_t base = getWord(bytes + wordBytes);
    std::uint64_t value = out[0] = getWord(bytes);
#pragma GCC unroll 4
    for (std::size_t at = 0; at < deltas; ++at) {
        std::uint64_t delta = base;
        for (std::size_t plane = 0; plane != Planes; ++plane) {
            delta += std::uint64_t{bytes[headBytes + plane * deltas + at]} << (8 * plane);
        }
        out[at + 1] = value += delta;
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

    static constexpr std::array byPlanes{addUp<0>, addUp<1>, addUp<2>, addUp<3>, addUp<4>,
                                         addUp<5>, addUp<6>, addUp<7>, addUp<8>};
    values.resize(column.rows);
    byPlanes[planes](column.bytes.data(), deltas, reinterpret_cast<std::uint64_t*>(values.data()));
}

} // namespace takt
