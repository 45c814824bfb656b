// Every key that a plan can have. The reader, the form and the manual's test all go by this.
#pragma once

#include <optional>
#include <span>
#include <string>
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
        alsoObserving = 64
    };

    enum class Control {
        text,
        number,
        /// Numbers or words, with commas between.
        list,
        flag,
        word,
        device,
        /// A table that is there or not. It starts as `usual`, and its keys follow it.
        table
    };

    struct Form {
        const char* label;
        Control control;
        /// What an empty field means, or an example.
        const char* usual;
        const char* help;
    };

    /// With dots, and without the names that the user gives: "tuning.etf.delta".
    const char* path;
    unsigned traits = 0;
    /// All that it can be, with blanks between, if it is one of a few words.
    std::string words;
    /// Set if the Lab page's form shows it.
    std::optional<Form> form;

    std::string_view name() const;
};

/// In the form's order.
std::span<const PlanKey> planKeys();
/// Those directly in a table; "" is the plan's top.
std::vector<std::string_view> keysOf(std::string_view table);
std::vector<std::string_view> keysWith(PlanKey::Trait trait);
std::vector<std::string_view> wordsFor(std::string_view path);

} // namespace takt::lab
