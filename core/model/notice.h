// What a reader of a result must be told. docs/verdicts.md lists the codes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

struct Notice {
    /// A doubt keeps a verdict from being a pass, and its text says how to settle it.
    enum class Effect { note, doubt };

    /// Such as "cut_file". It is stored and scripts read it, so it outlives any change of the text.
    std::string code;
    Effect effect = Effect::note;
    std::string text;

    bool isDoubt() const { return effect == Effect::doubt; }
    bool operator==(const Notice&) const = default;
};

using Notices = std::vector<Notice>;

Notice note(std::string_view code, std::string text);
Notice doubt(std::string_view code, std::string text);

std::vector<std::string> textsOf(std::span<const Notice> notices);

/// The codes that logic reads. The others stand only where they are given.
namespace notice_codes {
/// A limit on `restarts` settles it.
inline constexpr std::string_view restart = "restart";
/// A limit on `frames` settles it.
inline constexpr std::string_view stoppedEarly = "stopped_early";
/// A doubt about whichever measurement needs the clocks to agree.
inline constexpr std::string_view lockLost = "lock_lost";
/// With it, nothing says that a cycle held.
inline constexpr std::string_view slicedProtocol = "sliced_protocol";
/// With it, a watch's stored tracks are not replaced.
inline constexpr std::string_view damaged = "damaged";
/// With it, no limit on missed windows passes.
inline constexpr std::string_view windowsUnknown = "missed_windows_unknown";
} // namespace notice_codes

} // namespace takt
