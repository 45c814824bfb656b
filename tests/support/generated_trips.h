#pragma once

#include <cstdint>
#include <string>

namespace takt::test {

/// The recording of a round-trip client at 10 kHz, piece by piece. Each time jitters by a few µs,
/// one cycle in 64 by ten times that, and each 50,000th trip is 200 µs longer.
class GeneratedTrips {
public:
    /// The trip of the cycle after the middle one.
    static constexpr std::int64_t worstNs = 900'001;
    static constexpr std::int64_t periodNs = 100'000;

    /// With `lossEvery`, the last of each so many gets no reply.
    explicit GeneratedTrips(std::int64_t count, std::int64_t lossEvery = 0)
        : count_(count), lossEvery_(lossEvery) {}

    std::string opening() const;
    /// At most 10,000 cycles.
    std::string next(std::int64_t cycles);
    std::string ending() const;
    bool done() const { return cycle_ == count_; }

private:
    std::int64_t jitter();

    std::int64_t count_;
    std::int64_t lossEvery_;
    std::int64_t cycle_ = 0;
    std::uint64_t random_ = 88172645463325252;
};

} // namespace takt::test
