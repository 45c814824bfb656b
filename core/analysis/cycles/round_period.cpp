#include "core/analysis/cycles/round_period.h"

#include <cmath>
#include <vector>

namespace takt {
namespace {

constexpr double tolerance = 500e-6;

/// digits × 10^exponent, with one rounding at most.
double scaled(double digits, int exponent) {
    const double power = std::pow(10.0, std::abs(exponent));
    return exponent < 0 ? digits / power : digits * power;
}

struct TwoDigits {
    double digits;
    int exponent;
};

TwoDigits twoDigits(double value) {
    const int exponent = static_cast<int>(std::floor(std::log10(value))) - 1;
    return {std::round(scaled(value, -exponent)), exponent};
}

} // namespace

std::optional<double> roundPeriod(double fittedNs) {
    const TwoDigits period = twoDigits(fittedNs);
    const TwoDigits rate = twoDigits(1e9 / fittedNs);
    std::vector<double> candidates{
        scaled(period.digits, period.exponent), scaled(1, 9 - rate.exponent) / rate.digits,
        std::ldexp(31'250.0, static_cast<int>(std::lround(std::log2(fittedNs / 31'250))))};
    for (const double videoRate : {24, 30, 48, 60, 120, 240}) {
        candidates.push_back(1'001'000'000 / videoRate);
    }

    std::optional<double> nearest;
    for (const double candidate : candidates) {
        const double distance = std::abs(candidate - fittedNs);
        if (distance <= tolerance * fittedNs &&
            (!nearest || distance < std::abs(*nearest - fittedNs))) {
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace takt
