#pragma once

#include "core/model/time.h"

#include <string>
#include <vector>

namespace takt {

/// A late cycle, and what its CPU did meanwhile, from the kernel's trace.
struct Spike {
    /// A stretch in which one thing had the CPU.
    struct Slice {
        /// Since the cycle was due.
        Nanos from = 0;
        Nanos to = 0;
        /// "task", "irq", "softirq", "idle", or "probe" for our own threads.
        std::string kind;
        std::string name;
    };

    std::uint64_t stream = 0;
    /// From 1, as in the stream's samples.
    std::int64_t frame = 0;
    /// When it was due, since the first frame.
    Nanos time = 0;
    std::string device;
    int cpu = 0;
    /// From when it was due until its work was done.
    Nanos late = 0;
    /// In order, from a little before it was due. They start later if the trace did not reach back.
    std::vector<Slice> slices;
};

} // namespace takt
