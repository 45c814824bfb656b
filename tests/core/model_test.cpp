#include "core/model/error.h"
#include "core/model/text.h"
#include "core/model/tracks/packed_column.h"
#include "core/model/units.h"
#include "tests/support/catch.h"

#include <random>

using namespace takt;
using namespace takt::test;

TEST_CASE("a packed column gives back any values, missing ones included") {
    std::mt19937_64 random(1);
    for (int bits = 0; bits < 64; ++bits) {
        std::vector<std::int64_t> values(1 + random() % 300);
        for (std::int64_t& value : values) {
            value = bits % 3 == 0 && random() % 9 == 0 ? missing : std::int64_t(random() >> bits);
        }
        std::vector<std::int64_t> back;
        unpack(pack(values), back);
        REQUIRE(back == values);
    }
}

TEST_CASE("a column's extent leaves out what is missing") {
    const Extent extent = pack(std::vector<std::int64_t>{7, missing, -2}).extent;
    CHECK(extent.min == -2);
    CHECK(extent.max == 7);
    CHECK(pack(std::vector{missing}).extent.empty());
}

TEST_CASE("a period is read as people type it") {
    for (const char* text : {"1ms", "1 ms", " 1MS ", "1000us", "1000µs", "1000μs", "0.001s",
                             ".001s", "1000000ns", "1000Hz", "1 kHz"}) {
        CAPTURE(text);
        CHECK(parsePeriod(text) == 1e6);
    }
    CHECK(parsePeriod("1.1ms") == 1'100'000);
    CHECK(parsePeriod("4800Hz") == 1e9 / 4800);
}

TEST_CASE("a period that is ambiguous or impossible is refused") {
    for (const char* text :
         {"", "1", "ms", "1,5ms", "1.000.000ns", "-1ms", "0ms", "0Hz", "1 m", "90000s"}) {
        CAPTURE(text);
        CHECK_THROWS_AS(parsePeriod(text), InputError);
    }
    CHECK_THROWS_AS(parseDuration("1kHz"), InputError);
}

TEST_CASE("numbers and durations are written for reading") {
    CHECK(formatDuration(55) == "55 ns");
    CHECK(formatDuration(-23'460) == "-23.46 µs");
    CHECK(formatExactDuration(1'000'006) == "1.000006 ms");
    CHECK(formatExactDuration(999'999.9999) == "1 ms");
    CHECK(formatNumber(-1234567.5, 3) == "-1,234,567.5");
    CHECK(formatFixed(-0.01, 1) == "0.0");
}
