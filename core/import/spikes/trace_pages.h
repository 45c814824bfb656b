// The kernel's trace in its binary form, as kernel/trace/ring_buffer.c lays it out.
#pragma once

#include "core/import/spikes/trace_layout.h"
#include "core/measure/causes/kernel_trace.h"

#include <span>

namespace takt {

struct TracePage {
    int cpu = 0;
    /// Events before it were written over.
    bool afterGap = false;
    std::vector<std::uint8_t> bytes;
};

/// The pages of each CPU come together, in order. `lead` is added to every time.
KernelTrace readTrace(const TraceLayout& layout, std::span<const TracePage> pages, Nanos lead);

} // namespace takt
