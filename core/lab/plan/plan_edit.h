// Reads and changes single keys in a plan's text, and leaves the rest of it as it was written.
#pragma once

#include "core/lab/plan/plan.h"

#include <memory>

namespace takt::lab {

/// {"tuning", "talker", "etf", "delta"}
using KeyPath = std::vector<std::string>;

/// As TOML writes it, in quotes.
std::string tomlString(std::string_view text);

class TomlLayout;

/// Valid TOML, which need not be a valid plan yet. An edit gives a new one.
class PlanText {
public:
    enum class Kind { absent, value, table, tables };

    /// Throws InputError unless it is valid TOML.
    explicit PlanText(std::string text);

    const std::string& text() const;
    Kind kind(const KeyPath& path) const;
    /// As a form shows it: without quotes, and a list with commas but no brackets.
    std::optional<std::string> value(const KeyPath& path) const;
    /// The same for each value of a list, or for a lone value.
    std::vector<std::string> values(const KeyPath& path) const;
    /// As TOML, on one line unless it is written on several.
    std::string written(const KeyPath& path) const;
    /// Each table of a list of them, or a lone table, in that form.
    std::vector<std::string> items(const KeyPath& path) const;
    /// A table's keys, in the order of the text.
    std::vector<std::string> keys(const KeyPath& path) const;

    /// `value` is TOML; "{}" makes an empty table. Throws InputError if it is not valid there.
    PlanText with(const KeyPath& path, const std::string& value) const;
    /// Replaces one of `items`, adds one after the last, or with an empty `table` removes one.
    PlanText withItem(const KeyPath& path, std::size_t place, const std::string& table) const;
    /// Removes a key or a whole table. Comments stay.
    PlanText without(const KeyPath& path) const;

    /// Whatever state the rest is in. Throws InputError if the device's own keys are wrong.
    DevicePlan device(const std::string& name) const;
    /// Equal for two plans if the doctor's findings on one hold for the other: they differ only in
    /// name, origin, length, order, comments and layout.
    std::string examinedPart() const;

private:
    std::shared_ptr<const TomlLayout> layout_;
};

} // namespace takt::lab
