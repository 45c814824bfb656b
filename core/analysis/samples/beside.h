#pragma once

#include "core/analysis/samples/samples.h"

#include <future>

namespace takt {

/// Work on the samples that runs on another core, if they are enough to pay for a thread.
template <typename Work>
auto beside(const Samples& samples, Work work) {
    constexpr std::int64_t many = 200'000;
    return std::async(samples.count() >= many ? std::launch::async : std::launch::deferred,
                      std::move(work));
}

} // namespace takt
