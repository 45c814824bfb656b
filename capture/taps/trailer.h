#pragma once

#include "capture/frame_source.h"

namespace takt {

/// Eight bytes of time near a record's end, in a layout that no specification gives.
struct Trailer {
    enum class Format { ticks, secondsAndNanos, fixedPoint };

    Format format = Format::ticks;
    std::endian order = std::endian::big;
    /// From the record's end back to the timestamp's first byte, with any FCS.
    std::size_t offset = 8;
    double tickNs = 1;

    /// "ns,big,12"; "s-ns", "32.32" or a tick such as "8ns" for "ns". Throws InputError.
    static Trailer parse(std::string_view text);
    std::string text() const;

    /// `missing` if the count is no time.
    Nanos timeOf(std::uint64_t count) const;
    /// `missing` too if the record is sliced, or too short.
    Nanos timeIn(const Frame& frame) const;
};

/// Whether times that were decoded rise and keep pace with those of their records.
class PaceCheck {
public:
    void add(Nanos decoded, Nanos recorded);
    bool passes() const;

private:
    std::int64_t count_ = 0;
    std::int64_t astray_ = 0;
    std::int64_t leaps_ = 0;
    std::pair<Nanos, Nanos> first_{missing, missing};
    std::pair<Nanos, Nanos> last_{missing, missing};
};

/// How many bytes follow a right FCS in most of these frames, if 8 or more do: those are a tap's.
std::optional<std::size_t> bytesAfterFcs(std::span<const Frame> frames);
/// The layouts, within so many bytes of the end, that pass the pace check.
std::vector<Trailer> trailersIn(std::span<const Frame> frames, std::size_t reach);
/// The only one. Within a second, ns may pass for seconds and ns; the latter is then likelier.
std::optional<Trailer> soleLayout(std::span<const Trailer> found);
/// The unit of the count in ProfiShark's live prefix, if exactly one passes.
std::optional<Trailer> livePrefixUnit(std::span<const Frame> records);

} // namespace takt
