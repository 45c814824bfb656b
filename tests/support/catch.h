// Catch2 2 and 3 behind one include.
#pragma once

#if TAKTLAB_CATCH_MAJOR >= 3
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cmath>
#include <string>

namespace takt::test {

inline auto contains(const std::string& text) {
#if TAKTLAB_CATCH_MAJOR >= 3
    return Catch::Matchers::ContainsSubstring(text);
#else
    return Catch::Matchers::Contains(text);
#endif
}

inline auto near(double value, double margin) {
    return Catch::Matchers::WithinAbs(value, margin);
}

/// The program then ends with the status of a skip, unless a check has failed.
inline bool skipped = false;

} // namespace takt::test

// Ends the test case; ctest reports it as skipped.
#define SKIP_UNLESS(condition, reason)                                                             \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            WARN("SKIPPED: " << (reason));                                                         \
            takt::test::skipped = true;                                                            \
            return;                                                                                \
        }                                                                                          \
    } while (false)
