// Whose fault a late cycle was. docs/causes.md has the method.
#pragma once

#include "core/measure/causes/kernel_trace.h"
#include "core/model/spike.h"

namespace takt {

/// The whole of a stack that was taken outside the kernel.
inline constexpr const char* userSpaceFrame = "(user space)";

/// A cycle of our own probe, which knows when it was due.
struct LateWork {
    /// The one that finished it.
    int thread = 0;
    Nanos due = 0;
    /// Of a round trip's request.
    std::optional<Nanos> sent;
    Nanos done = 0;
};

/// A frame of another program, which is known to be late only by those before it.
struct LateFrame {
    std::string interface;
    bool outbound = true;
    Nanos period = 0;
    /// When the stream's latest cycles began. The late one is the last of at least two.
    std::vector<Nanos> cycles;
    /// For one that came in: the same of the stream that it follows, if any does.
    std::vector<Nanos> requests;
};

/// These give the spike its blame, its CPU and its timelines.
void explain(Spike& spike, const KernelTrace& trace, const LateWork& work);
void explain(Spike& spike, const KernelTrace& trace, const LateFrame& frame);

/// What had the spike's CPU between the cycle's being due and its being done, the longest first.
std::vector<Culprit> culpritsOf(const Spike& spike);

/// Adds it to the group of its cause.
void count(SpikeCensus& census, const Spike& spike);

} // namespace takt
