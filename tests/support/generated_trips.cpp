#include "tests/support/generated_trips.h"

#include "tests/support/captures.h"

#include <array>
#include <limits>

namespace takt::test {
namespace {

enum Type : std::uint64_t { hello = 1, track, ready, samples, end = 6 };

std::string word(std::uint64_t value) {
    return bytesOf(value, 4, std::endian::little);
}

std::string recordOf(Type type, const std::string& body) {
    return word(type) + word(body.size()) + body;
}

template <std::size_t width>
void appendRow(std::string& rows, const std::array<std::int64_t, width>& row) {
    rows.append(reinterpret_cast<const char*>(row.data()), sizeof row);
}

} // namespace

std::string GeneratedTrips::opening() const {
    return "\x89TAKT\r\n\x1a" +
           recordOf(hello, "format=1\ncommand=round-trip\nstream=1\nperiod_ns=100000\ndeadline_ns="
                           "500000\ndestination=10.0.0.2:7788\ncount=" +
                               std::to_string(count_) + "\n") +
           recordOf(
               track,
               word(0) +
                   "name=sends\nclock=tai\ncolumns=sequence,intended,wake_target,woke,sent\n") +
           recordOf(track,
                    word(1) + "name=stamps\nclock=realtime\ncolumns=sequence,intended,software\n") +
           recordOf(track, word(2) +
                               "name=replies\nclock=tai\ncolumns=sequence,time,software,hardware,"
                               "echo_received,echo_sent,address_high,address_low,port\n") +
           recordOf(ready, "");
}

std::int64_t GeneratedTrips::jitter() {
    random_ ^= random_ << 13;
    random_ ^= random_ >> 7;
    random_ ^= random_ << 17;
    const auto bell = std::int64_t((random_ & 1023) + (random_ >> 10 & 1023));
    return 1000 + bell + (random_ >> 58 == 0 ? std::int64_t(random_ >> 20 & 16'383) : 0);
}

std::string GeneratedTrips::next(std::int64_t cycles) {
    std::array rows{word(0), word(1), word(2)};
    for (const std::int64_t last = std::min(count_, cycle_ + cycles); cycle_ < last; ++cycle_) {
        const std::int64_t intended = today + cycle_ * periodNs;
        const std::int64_t woke = intended + jitter();
        const std::int64_t sent = woke + jitter() / 16;
        const std::int64_t left = sent + jitter();
        const std::int64_t arrived = left + jitter() + (cycle_ % 50'000 == 25'000 ? 200'000 : 0);
        const std::int64_t echoed = arrived + jitter();
        const std::int64_t back = echoed + jitter();
        const std::int64_t read = cycle_ == count_ / 2 + 1 ? sent + worstNs : back + jitter();
        appendRow<5>(rows[0], {cycle_, intended, intended, woke, sent});
        appendRow<3>(rows[1], {cycle_, intended, left});
        if (lossEvery_ == 0 || cycle_ % lossEvery_ != lossEvery_ - 1) {
            appendRow<9>(rows[2], {cycle_, read, back, std::numeric_limits<std::int64_t>::min(),
                                   arrived, echoed, 0, 1, 7788});
        }
    }
    return recordOf(samples, rows[0]) + recordOf(samples, rows[1]) + recordOf(samples, rows[2]);
}

std::string GeneratedTrips::ending() const {
    return recordOf(end, "reason=complete\ncycles=" + std::to_string(count_) + "\n");
}

} // namespace takt::test
