// Every key that a plan can have. The reader, the form and the manual's test all go by this.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace takt::lab {

struct PlanKey {
    enum Trait : unsigned {
        /// A configuration, or a load, may have its own.
        inConfiguration = 1,
        inLoad = 2,
        /// It is part of a run's fingerprint, which is stored: keep these keys in their order.
        identifiesRun = 4,
        onlyWithReplies = 8,
        notWithReplies = 16,
        /// Of a test's keys: for watching another program, and for nothing else or for that too.
        onlyObserving = 32,
        alsoObserving = 64,
        /// These two only keep the form short: a test without frames, or an echo, ignores the key.
        ofFrames = 128,
        ofEcho = 256
    };

    /// The form's parts, in its order.
    enum class Part {
        plan,
        devices,
        test,
        frames,
        thread,
        capture,
        queues,
        clocks,
        cpus,
        nic,
        commands,
        loads,
        sweep,
        limits,
        tracing,
        schedule
    };

    enum class Control {
        /// It holds other keys, and has no field itself.
        holder,
        text,
        number,
        /// Numbers or texts, with commas between.
        list,
        /// A program's words, quoted as in a shell.
        command,
        /// One text on each line.
        lines,
        /// A table of the user's own keys: "rx-usecs=0, gro=false".
        pairs,
        flag,
        /// True, false, or left as it is.
        setting,
        word,
        device,
        devices,
        cpu,
        cpus,
        interface,
        /// A table that is there or not, and a list of tables. Each starts as `usual`, which is
        /// TOML.
        table,
        tables
    };

    /// With dots, and without the names that the user gives: "tuning.etf.delta".
    const char* path;
    const char* label = "";
    Control control = Control::holder;
    /// What an empty field means, or an example. Of a `word`, all that it can be, with blanks
    /// between.
    std::string usual;
    const char* help = "";
    unsigned traits = 0;
    Part part = Part::plan;

    /// Without its own name.
    std::string_view table() const;
    std::string_view name() const;
};

/// Their values are the user's own commands, which may hold a secret.
inline constexpr std::array<std::string_view, 6> commandKeys{"program", "run",           "undo",
                                                             "check",   "restore_qdisc", "reboot"};

/// In the form's order.
std::span<const PlanKey> planKeys();
const PlanKey& planKey(std::string_view path);
/// Those directly in a table; "" is the plan's top.
std::vector<std::string_view> keysOf(std::string_view table);
std::vector<std::string_view> keysWith(PlanKey::Trait trait);
std::vector<std::string_view> wordsFor(std::string_view path);

} // namespace takt::lab
