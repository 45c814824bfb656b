#include "capture/taps/trailer.h"

#include "capture/decode/link_layer.h"
#include "core/model/units.h"
#include "core/model/words.h"

#include <fmt/core.h>

#include <cmath>
#include <functional>

namespace takt {
namespace {

constexpr std::size_t timestampBytes = 8;
constexpr std::size_t mostTrailerBytes = 64;
/// How late a host may timestamp a record, and how far two crystals may differ.
constexpr double hostSlackNs = 2e7;
constexpr double rateSlack = 0.05;
/// Seconds and ns that are read as ns, or the reverse, leap by 3.3 s now and then.
constexpr double leapNs = 3e9;
/// Read as 32.32 they run slow, and make up for it by leaping 0.77 s ahead each second.
constexpr double leapAheadNs = 5e8;

const Vocabulary<Trailer::Format> formats{{"ns", Trailer::Format::ticks},
                                          {"s-ns", Trailer::Format::secondsAndNanos},
                                          {"32.32", Trailer::Format::fixedPoint}};
const Vocabulary<std::endian> orders{{"big", std::endian::big}, {"little", std::endian::little}};

/// In a short capture several layouts may keep pace. One that also gives the right date is it.
template <typename Decode>
std::vector<Trailer> narrowedByDate(std::vector<Trailer> found, std::span<const Frame> frames,
                                    Decode decode) {
    constexpr Nanos day = 86'400 * nanosPerSecond;
    std::vector<Trailer> dated;
    std::ranges::copy_if(found, std::back_inserter(dated), [&](const Trailer& trailer) {
        return std::ranges::any_of(frames, [&](const Frame& each) {
            const Nanos decoded = decode(trailer, each);
            return decoded != missing && each.time != missing &&
                   std::abs(decoded - each.time) < day;
        });
    });
    return dated.empty() ? found : dated;
}

} // namespace

Trailer Trailer::parse(std::string_view text) {
    const std::vector<std::string_view> parts = partsOf(text, ',');
    const std::optional<std::int64_t> offset =
        parts.size() == 3 ? wholeNumber(parts[2]) : std::nullopt;
    if (offset < std::int64_t{timestampBytes} || offset > std::int64_t{mostTrailerBytes}) {
        throw InputError(fmt::format("'{}' is not FORMAT,ORDER,OFFSET, such as s-ns,big,12. The "
                                     "offset is from 8 to 64 bytes before the end.",
                                     text));
    }
    Trailer trailer{.order = oneOf(parts[1], orders), .offset = static_cast<std::size_t>(*offset)};
    if (parts[0].find_first_of("0123456789") == 0 && parts[0] != "32.32") {
        trailer.tickNs = parseDuration(parts[0], 1e-3);
    } else {
        trailer.format = oneOf(parts[0], formats);
    }
    return trailer;
}

std::string Trailer::text() const {
    return fmt::format("{},{},{}",
                       tickNs != 1 ? fmt::format("{}ns", tickNs) : wordFor(format, formats),
                       wordFor(order, orders), offset);
}

Nanos Trailer::timeOf(std::uint64_t count) const {
    if (format == Format::fixedPoint) {
        return usableTime((Int128{count} * nanosPerSecond) >> 32);
    }
    if (format == Format::ticks) {
        return usableTime(Int128{count} * std::llround(std::min(tickNs, 1e9) * 1e6) / 1'000'000);
    }
    // The seconds come first in either order.
    const bool big = order == std::endian::big;
    const auto nanos = static_cast<std::uint32_t>(big ? count : count >> 32);
    return nanos < nanosPerSecond
               ? Nanos{static_cast<std::uint32_t>(big ? count >> 32 : count)} * nanosPerSecond +
                     nanos
               : missing;
}

Nanos Trailer::timeIn(const Frame& frame) const {
    if (frame.sliced() || frame.bytes.size() < ethernetHeaderBytes + offset) {
        return missing;
    }
    return timeOf(load<std::uint64_t>(frame.bytes, frame.bytes.size() - offset, order));
}

void PaceCheck::add(Nanos decoded, Nanos recorded) {
    ++count_;
    if (decoded == missing || recorded == missing) {
        ++astray_;
        return;
    }
    if (first_.first == missing) {
        first_ = {decoded, recorded};
    } else {
        const auto elapsed = static_cast<double>(recorded - last_.second);
        const auto own = static_cast<double>(decoded - last_.first);
        const bool leapsAhead = own - elapsed > leapAheadNs + rateSlack * std::abs(elapsed);
        leaps_ += leapsAhead || std::abs(own - elapsed) > leapNs ? 1 : 0;
        astray_ += own < 0 || std::abs(own - elapsed) > hostSlackNs + rateSlack * std::abs(elapsed)
                       ? 1
                       : 0;
    }
    last_ = {decoded, recorded};
}

bool PaceCheck::passes() const {
    if (count_ < 3 || leaps_ > 0 || astray_ * 10 > count_ || last_.first <= first_.first) {
        return false;
    }
    const double ratio = static_cast<double>(last_.first - first_.first) /
                         static_cast<double>(last_.second - first_.second);
    return std::abs(ratio - 1) < 2 * rateSlack;
}

std::optional<std::size_t> bytesAfterFcs(std::span<const Frame> frames) {
    const std::span<const Frame> few = frames.first(std::min<std::size_t>(frames.size(), 8));
    for (std::size_t after = timestampBytes; after <= mostTrailerBytes; ++after) {
        const auto right = std::ranges::count_if(few, [&](const Frame& each) {
            return !each.sliced() && each.bytes.size() > after &&
                   endsInFcs(each.bytes.first(each.bytes.size() - after));
        });
        if (2 * right > std::ssize(few)) {
            return after;
        }
    }
    return std::nullopt;
}

std::vector<Trailer> trailersIn(std::span<const Frame> frames, std::size_t reach) {
    std::vector<Trailer> found;
    for (std::size_t offset = timestampBytes; offset <= reach; ++offset) {
        for (const auto& format : formats) {
            for (const auto& order : orders) {
                const Trailer trailer{format.second, order.second, offset};
                PaceCheck pace;
                std::ranges::for_each(
                    frames, [&](const Frame& each) { pace.add(trailer.timeIn(each), each.time); });
                if (pace.passes()) {
                    found.push_back(trailer);
                }
            }
        }
    }
    return narrowedByDate(std::move(found), frames, std::mem_fn(&Trailer::timeIn));
}

std::optional<Trailer> soleLayout(std::span<const Trailer> found) {
    const bool twins =
        found.size() == 2 && found[0].offset == found[1].offset && found[0].order == found[1].order;
    return found.size() == 1 || twins ? std::optional(found.back()) : std::nullopt;
}

std::optional<Trailer> livePrefixUnit(std::span<const Frame> records) {
    const auto decode = [](const Trailer& unit, const Frame& record) {
        const std::optional<std::uint64_t> count = livePrefixTicks(record);
        return count ? unit.timeOf(*count) : missing;
    };
    std::vector<Trailer> found;
    for (const auto& format : formats) {
        const Trailer unit{format.second};
        PaceCheck pace;
        for (const Frame& record : records) {
            pace.add(decode(unit, record), record.time);
        }
        if (pace.passes()) {
            found.push_back(unit);
        }
    }
    return soleLayout(narrowedByDate(std::move(found), records, decode));
}

} // namespace takt
