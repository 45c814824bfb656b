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
    /// A table's keys, in the order of the text.
    std::vector<std::string> keys(const KeyPath& path) const;

    /// `value` is TOML; "{}" makes an empty table. Throws InputError if it is not valid there.
    PlanText with(const KeyPath& path, const std::string& value) const;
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
