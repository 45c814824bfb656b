#pragma once

// The benchmarks report, and fail only if a result is wrong.

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace takt::test {

/// Three hours at 1 ms, unless TAKTLAB_BENCH_FRAMES says otherwise.
std::int64_t usualFrames();

struct Generated {
    std::int64_t frames = usualFrames();
    bool pcapng = false;
    /// Interleaved, each at 1 ms or at 1 µs for each stream.
    int streams = 1;
    /// The payload is random bytes, in place of the probe's.
    bool unknown = false;
    /// Every frame is seen so much later.
    std::int64_t delayNs = 0;
};

/// The probe's frames, of 92 bytes, each up to 400 ns late; and each 5,000th of a stream 20 µs
/// late.
void generate(const std::string& path, const Generated& form);

inline double secondsFor(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A whole command, with its files cached, run some number of times.
struct Timed {
    std::vector<double> seconds;
    double megabytes = 0;
    std::string out;

    void run(const std::vector<std::string>& command);
    double median() const;
};

/// "work: 0.5 s; peer: 1 s; ratio 0.50"
void reportRatio(const std::string& work, double ours, const std::string& peer, double theirs,
                 const std::string& unit = "s");

} // namespace takt::test
