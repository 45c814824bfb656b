#pragma once

#include "core/analysis/reduce/trace.h"

namespace takt {

/// Samples too close together to be told apart, or a single one. Both ends are real samples.
struct Streak {
    /// The place of the highest.
    double at = 0;
    double lowNs = 0;
    double highNs = 0;
};

/// For samples of which many share a place, as the replies to one broadcast do. Unlike a trace, it
/// keeps the gaps within a column, so that one slow responder stands apart from the rest.
/// The result is in order along the axis, whatever the order of the samples.
std::vector<Streak> cloud(const Samples& samples, Along along, Span span, int columnCount,
                          const Progress& progress = {});

} // namespace takt
