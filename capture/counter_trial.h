#pragma once

#include "core/model/time.h"

#include <optional>
#include <utility>
#include <vector>

namespace takt {

/// Watches a field that may be a counter, to tell whether it advances steadily and by how much.
class CounterTrial {
public:
    explicit CounterTrial(std::optional<std::int64_t> modulus) : modulus_(modulus) {}

    void add(std::int64_t value);
    std::int64_t values() const { return repeats_ + forward_ + backward_ + 1; }
    /// Empty unless the field behaved like a counter, allowing for loss, copies and reordering.
    /// A field that `isKnown` to be one may take any stride.
    std::optional<std::int64_t> usualStep(bool isKnown = false) const;

private:
    std::optional<std::int64_t> modulus_;
    std::int64_t previous_ = missing;
    std::int64_t repeats_ = 0;
    std::int64_t forward_ = 0;
    std::int64_t backward_ = 0;
    /// How often it moved by each distance, in either direction.
    std::vector<std::pair<std::int64_t, std::int64_t>> distances_;
};

} // namespace takt
