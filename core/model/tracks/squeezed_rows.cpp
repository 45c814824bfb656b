// Each eight columns of a row have a byte that says whose step changed. Those changes follow it, as
// zigzag varints.
#include "core/model/tracks/squeezed_rows.h"

namespace takt {

void SqueezedRows::add(std::span<const std::int64_t> row) {
    constexpr std::size_t mostBytesOfValue = 11;
    thread_local std::vector<std::uint8_t> scratch;
    scratch.resize(std::max(scratch.size(), mostBytesOfValue * row.size()));
    columns_.resize(row.size());
    const std::span<Motion> columns = columns_;
    std::uint8_t* const start = scratch.data();
    std::uint8_t* out = start;
    std::uint8_t* changed = out;
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (column % 8 == 0) {
            *(changed = out++) = 0;
        }
        const std::uint64_t change =
            static_cast<std::uint64_t>(row[column]) - columns[column].last - columns[column].step;
        if (change != 0) {
            *changed |= static_cast<std::uint8_t>(1U << column % 8);
            std::uint64_t zigzag = change << 1 ^ (0 - (change >> 63));
            for (; zigzag >= 0x80; zigzag >>= 7) {
                *out++ = static_cast<std::uint8_t>(zigzag | 0x80);
            }
            *out++ = static_cast<std::uint8_t>(zigzag);
        }
    }
    bytes_.append(start, static_cast<std::size_t>(out - start));
    for (std::size_t column = 0; column < row.size(); ++column) {
        const auto value = static_cast<std::uint64_t>(row[column]);
        columns[column] = {value, value - columns[column].last};
    }
    ++count_;
}

void SqueezedRows::read(std::vector<std::int64_t>& values) const {
    thread_local std::vector<std::uint8_t> scratch;
    const std::uint8_t* in = bytes_.view(0, bytes_.size(), scratch).data();
    std::vector<Motion> columns(columns_.size());
    values.resize(count_ * columns.size());
    for (auto out = values.begin(); out != values.end();) {
        unsigned changed = 0;
        for (std::size_t column = 0; column < columns.size(); ++column, changed >>= 1) {
            changed = column % 8 == 0 ? *in++ : changed;
            Motion& motion = columns[column];
            if ((changed & 1) != 0) {
                std::uint64_t zigzag = *in & 0x7FU;
                for (int shift = 7; *in++ >= 0x80; shift += 7) {
                    zigzag |= std::uint64_t{*in & 0x7FU} << shift;
                }
                motion.step += zigzag >> 1 ^ (0 - (zigzag & 1));
            }
            *out++ = static_cast<std::int64_t>(motion.last += motion.step);
        }
    }
}

} // namespace takt
