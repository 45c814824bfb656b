#pragma once

#include "core/model/error.h"
#include "core/model/time.h"

#include <toml++/toml.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace takt::lab {

/// Its message starts with the file and the line, if there is a file.
class LineError : public InputError {
public:
    LineError(const std::string& source, int line, const std::string& problem);

    int line() const { return line_; }
    /// The message without the file and the line.
    const char* problem() const { return what() + problemAt_; }

private:
    int line_;
    std::size_t problemAt_;
};

class KeyError : public LineError {
public:
    struct Place {
        /// With dots: "tuning.talker.etf". Empty for the plan's top.
        std::string table;
        /// Set if the table is one of a list.
        std::optional<std::size_t> item;
        std::string key;
    };

    KeyError(const std::string& source, int line, Place place, const std::string& fault);

    const Place& place() const { return *place_; }
    /// What follows the key's name: "is missing."
    const char* fault() const { return what() + faultAt_; }

private:
    std::shared_ptr<const Place> place_;
    std::size_t faultAt_;
};

/// What a text must look like, and how to say so.
struct Shape {
    /// No longer text may reach std::regex, which recurses for each character.
    static constexpr std::size_t longestText = 255;

    const char* pattern;
    const char* description;
};

/// The names in a key such as "client, server".
std::vector<std::string> namesIn(std::string key);

/// A table of a plan, seen through those that override it: a configuration's over the plan's own.
/// Every failure is an InputError that gives the line.
class Section {
public:
    Section(const toml::table& table, std::string title)
        : layers_{&table}, titles_{std::move(title)} {}

    /// This one's keys, except where `upper` has them too.
    Section under(const Section& upper) const;
    bool exists() const { return !layers_.empty(); }
    bool has(std::string_view key) const { return find(key) != nullptr; }
    /// In the order of the file.
    std::vector<std::string> keys() const;

    /// Call first, so that a mistyped key is named before the right one is missed.
    void allow(const std::vector<std::string_view>& valid) const;

    /// It does not exist if it is absent, or switched off with `false`.
    Section table(std::string_view key) const;
    /// The same, over those whose key lists it among others: "client, server".
    Section tableOrShared(const std::string& key) const;
    /// One table, or a list of them.
    std::vector<Section> tables(std::string_view key) const;

    std::optional<std::string> text(std::string_view key) const;
    std::optional<std::string> text(std::string_view key, const Shape& shape) const;
    std::optional<std::string> word(std::string_view key,
                                    const std::vector<std::string_view>& words) const;
    std::optional<bool> flag(std::string_view key) const;
    std::optional<std::int64_t> integer(std::string_view key, std::int64_t least,
                                        std::int64_t most) const;
    std::optional<Nanos> duration(std::string_view key, Nanos least, Nanos most) const;
    std::optional<double> period(std::string_view key) const;
    std::optional<std::int64_t> bitRate(std::string_view key) const;
    /// Of two keys that exclude each other, the one in the highest table; else the first.
    std::string_view oneOf(std::string_view first, std::string_view second) const;
    bool isInteger(std::string_view key) const { return has(key) && find(key)->is_integer(); }
    bool isList(std::string_view key) const { return has(key) && find(key)->is_array(); }
    bool isFlag(std::string_view key) const { return has(key) && find(key)->is_boolean(); }

    std::vector<std::string> texts(std::string_view key) const;
    std::vector<std::int64_t> integers(std::string_view key, std::int64_t least,
                                       std::int64_t most) const;
    std::vector<Nanos> durations(std::string_view key, Nanos least, Nanos most) const;
    std::vector<double> periods(std::string_view key) const;
    std::vector<std::int64_t> bitRates(std::string_view key) const;
    std::vector<std::string> words(std::string_view key,
                                   const std::vector<std::string_view>& valid) const;

    /// The key's value in force, in one form however it was typed or layered. A shell command
    /// stands in it as its digest, as a hash of this is stored.
    std::string canonical(std::string_view key) const;

    template <typename Value>
    Value need(std::string_view key, std::optional<Value> value) const {
        if (!value) {
            fail(key, "is missing");
        }
        return *value;
    }
    /// "plan.toml, line 7: 'count' in [test] " and then the fault.
    [[noreturn]] void fail(std::string_view key, const std::string& fault) const;

private:
    Section() = default;
    const toml::node* find(std::string_view key) const;
    /// Of the layer that has the key, or else of the lowest.
    const std::string& titleOf(std::string_view key) const;
    std::vector<const toml::node*> items(std::string_view key) const;
    std::string textOf(std::string_view key, const toml::node& node) const;
    std::int64_t integerOf(std::string_view key, const toml::node& node, std::int64_t least,
                           std::int64_t most) const;
    Nanos durationOf(std::string_view key, const toml::node& node, Nanos least, Nanos most) const;
    double periodOf(std::string_view key, const toml::node& node) const;
    std::int64_t bitRateOf(std::string_view key, const toml::node& node) const;
    std::string wordOf(std::string_view key, const toml::node& node,
                       const std::vector<std::string_view>& valid) const;
    Section empty(std::string_view key) const;
    /// No layer has a list for it, which would replace what is below.
    bool merges(std::string_view key) const;
    /// Lays one layer's table of that key over `inner`.
    void descend(std::size_t layer, std::string_view key, Section& inner) const;

    /// Lowest first.
    std::vector<const toml::table*> layers_;
    /// One for each layer, or the one that it would have.
    std::vector<std::string> titles_;
    /// Its place in a list of tables.
    std::optional<std::size_t> item_;
    /// For the line of what is missing from a table that is itself absent.
    const toml::node* parent_ = nullptr;
};

} // namespace takt::lab
