// docs/causes.md says how each cause is told.
#pragma once

#include "core/model/time.h"

#include <optional>
#include <string>
#include <vector>

namespace takt {

/// Where a late cycle's time went.
enum class Cause {
    unknown,
    wokeLate,
    preempted,
    ranLong,
    faulted,
    slept,
    stalled,
    queue,
    driver,
    dropped,
    wire,
    unanswered,
    interrupt,
    softirq
};

constexpr bool isWaitForCpu(Cause cause) {
    return cause == Cause::wokeLate || cause == Cause::preempted;
}

/// What can have a CPU. `probe` is our own threads, and `program` the one that is observed.
enum class Holder { task, irq, softirq, idle, probe, program };

struct Culprit {
    Holder kind = Holder::task;
    std::string name;
    Nanos time = 0;
    /// Of a task, if it is a real-time one.
    std::optional<int> priority;
};

/// Whose fault a late cycle was, and the evidence.
struct Blame {
    enum class Lack { tracing, history, usualCycle, frame, earlyPredecessor, majority };
    struct Part {
        Cause cause = Cause::unknown;
        Nanos time = 0;
        /// In a cycle that was on time, shortly before.
        Nanos usual = 0;

        Nanos excess() const { return time - usual; }
    };

    Cause cause = Cause::unknown;
    /// Why the cause is not known.
    std::optional<Lack> lack;
    /// Those that took longer than usual, by the most first.
    std::vector<Part> parts;
    /// What had the CPU instead; or for a thread that slept, the task that woke it.
    std::optional<Culprit> culprit;
    /// The thread that sends, and its real-time priority.
    std::optional<std::string> thread;
    std::optional<int> priority;
    /// The thread's sleep was ended by a timer; or by a frame that came in.
    bool wokenByTimer = false;
    bool wokenByFrame = false;
    std::int64_t pageFaults = 0;
    /// Kernel functions, innermost first: of the culprit if that had the CPU, else of the thread.
    std::vector<std::string> stack;
};

/// A late cycle, and what is kept of it. Its times count from when it was due.
struct Spike {
    /// A stretch in which one thing had a CPU.
    struct Slice {
        Nanos from = 0;
        Nanos to = 0;
        Holder kind = Holder::task;
        std::string name;
    };
    struct Cpu {
        int cpu = 0;
        std::vector<Slice> slices;
    };
    struct KeptFrame {
        Nanos time = 0;
        std::int64_t length = 0;
        bool outbound = false;
        /// It is of a stream whose cycles are watched.
        bool cyclic = false;
    };
    /// Of another program's frame.
    struct Observed {
        std::string stream;
        /// The late frame's timestamp.
        Nanos at = 0;
        Nanos period = 0;
        bool outbound = true;
        /// Its protocol says so.
        bool isReply = false;
    };

    std::uint64_t stream = 0;
    /// From 1, as in the stream's samples.
    std::int64_t frame = 0;
    /// When it was due, since the first frame.
    Nanos time = 0;
    std::string device;
    /// The one on which the time was lost. Empty without a trace.
    std::optional<int> cpu;
    /// From when it was due until its work was done.
    Nanos late = 0;
    /// Of that CPU, in order, from a little before it was due. They start later if the trace did
    /// not reach back.
    std::vector<Slice> slices;
    std::vector<Cpu> otherCpus;
    Blame blame;
    std::optional<Observed> observed;
    std::vector<KeptFrame> frames;
    /// The bytes of each of those, in hex. Empty if they were left out of an export.
    std::vector<std::string> payloads;
};

/// The spikes that have one cause.
struct SpikeGroup {
    /// Of the worst: those that waited for one culprit's CPU are together, woken or preempted.
    Cause cause = Cause::unknown;
    /// Its time is that of all of them.
    std::optional<Culprit> culprit;
    std::optional<int> cpu;
    std::int64_t count = 0;
    Nanos worst = 0;
    std::int64_t worstFrame = 0;
};

/// All of a run's spikes, of which only the worst are kept.
struct SpikeCensus {
    /// How late a cycle had to be. Empty until the period is known, if it goes by that.
    std::optional<Nanos> trigger;
    /// The most frequent first.
    std::vector<SpikeGroup> groups;
    /// Those that came too often to be looked at.
    std::int64_t passedOver = 0;

    std::int64_t total() const {
        std::int64_t all = passedOver;
        for (const SpikeGroup& group : groups) {
            all += group.count;
        }
        return all;
    }
};

} // namespace takt
