#pragma once

#include <algorithm>
#include <ranges>

namespace takt {

/// The middle one, which it reorders them to find; 0 of none.
auto medianOf(std::ranges::random_access_range auto&& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? 0 : *middle;
}

} // namespace takt
