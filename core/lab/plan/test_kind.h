#pragma once

#include <array>
#include <string_view>

namespace takt::lab {

/// All that the lab needs to know of a kind of test.
struct TestKind {
    /// As a plan's `kind` has it.
    std::string_view word;
    const char* probeCommand;
    /// It needs an address, and a link that is up.
    bool sendsFrames;
    /// Its sender is a client, and something at the far end echoes.
    bool awaitsReplies;
    /// The frames are another program's, and the probe only looks on.
    bool observes = false;

    constexpr bool needsLink() const { return sendsFrames || observes; }

    /// Its frames can have launch times, and are seen by a receiver or a capture.
    constexpr bool isOneWay() const { return sendsFrames && !awaitsReplies; }
};

inline constexpr std::array testKinds{
    TestKind{
        .word = "periodic", .probeCommand = "send", .sendsFrames = true, .awaitsReplies = false},
    TestKind{.word = "round-trip",
             .probeCommand = "round-trip",
             .sendsFrames = true,
             .awaitsReplies = true},
    TestKind{
        .word = "wakeup", .probeCommand = "wakeup", .sendsFrames = false, .awaitsReplies = false},
    TestKind{.word = "observe",
             .probeCommand = "observe",
             .sendsFrames = false,
             .awaitsReplies = false,
             .observes = true},
};

/// The first, for a word that is none of theirs.
constexpr const TestKind& testKind(std::string_view word) {
    for (const TestKind& each : testKinds) {
        if (each.word == word) {
            return each;
        }
    }
    return testKinds.front();
}

} // namespace takt::lab
