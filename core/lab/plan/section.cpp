#include "core/lab/plan/section.h"

#include "core/lab/device/command.h"
#include "core/lab/plan/plan_keys.h"
#include "core/model/error.h"
#include "core/model/private_text.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <regex>
#include <set>
#include <sstream>

namespace takt::lab {
namespace {

std::string dotted(const std::string& title, std::string_view key) {
    return (title.empty() ? "" : title + ".") + std::string(key);
}

} // namespace

LineError::LineError(const std::string& source, int line, const std::string& problem)
    : InputError(source.empty() ? problem : fmt::format("{}, line {}: {}", source, line, problem)),
      line_(line), problemAt_(std::strlen(what()) - std::strlen(problem.c_str())) {}

KeyError::KeyError(const std::string& source, int line, Place place, const std::string& fault)
    : LineError(source, line,
                fmt::format("'{}' in {} {}.", place.key,
                            place.table.empty() ? "the plan" : "[" + place.table + "]", fault)),
      place_(std::make_shared<Place>(std::move(place))),
      faultAt_(std::strlen(what()) - std::min(std::strlen(what()), fault.size() + 1)) {}

std::vector<std::string> namesIn(std::string key) {
    std::ranges::replace(key, ',', '\n');
    return linesOf(key);
}

Section Section::under(const Section& upper) const {
    Section both = upper.exists() ? upper : *this;
    if (upper.exists()) {
        both.layers_.insert(both.layers_.begin(), layers_.begin(), layers_.end());
        both.titles_.insert(both.titles_.begin(), titles_.begin(),
                            titles_.begin() + std::ssize(layers_));
    }
    return both;
}

const toml::node* Section::find(std::string_view key) const {
    const auto layer = std::find_if(layers_.rbegin(), layers_.rend(),
                                    [&](const toml::table* each) { return each->contains(key); });
    return layer != layers_.rend() ? (*layer)->get(key) : nullptr;
}

const std::string& Section::titleOf(std::string_view key) const {
    for (std::size_t layer = layers_.size(); layer-- > 0;) {
        if (layers_[layer]->contains(key)) {
            return titles_[layer];
        }
    }
    return titles_.front();
}

std::vector<std::string> Section::keys() const {
    std::vector<std::string> all;
    for (const toml::table* layer : layers_) {
        std::vector<std::pair<toml::source_position, std::string>> placed;
        for (const auto& entry : *layer) {
            placed.emplace_back(entry.first.source().begin, entry.first.str());
        }
        std::sort(placed.begin(), placed.end(),
                  [](const auto& a, const auto& b) { return a.first < b.first; });
        for (auto& entry : placed) {
            if (layer == layers_.front() || std::ranges::find(all, entry.second) == all.end()) {
                all.push_back(std::move(entry.second));
            }
        }
    }
    return all;
}

void Section::allow(const std::vector<std::string_view>& valid) const {
    for (const std::string& key : keys()) {
        if (std::ranges::find(valid, key) == valid.end()) {
            fail(key, fmt::format("is not known. It takes {}", fmt::join(valid, ", ")));
        }
    }
}

void Section::fail(std::string_view key, const std::string& fault) const {
    const toml::node* place = has(key) ? find(key) : exists() ? layers_.front() : parent_;
    const toml::source_region& source = place->source();
    throw KeyError(source.path ? *source.path : "",
                   static_cast<int>(std::max(source.begin.line, 1U)),
                   {titleOf(key), item_, std::string(key)}, fault);
}

void Section::descend(std::size_t layer, std::string_view key, Section& inner) const {
    const toml::node* node = layers_[layer]->get(key);
    if (node == nullptr) {
        return;
    }
    if (node->is_table()) {
        inner.titles_.resize(inner.layers_.size());
        inner.layers_.push_back(node->as_table());
        inner.titles_.push_back(dotted(titles_[layer], key));
    } else if (node->value_exact<bool>() == false) {
        inner.layers_.clear();
        inner.titles_ = {dotted(titles_.front(), key)};
    } else {
        Section(*layers_[layer], titles_[layer]).fail(key, "must be a table: { key = value, ... }");
    }
}

Section Section::empty(std::string_view key) const {
    Section inner;
    inner.parent_ = exists() ? layers_.front() : parent_;
    inner.titles_ = {dotted(titles_.front(), key)};
    return inner;
}

Section Section::table(std::string_view key) const {
    Section inner = empty(key);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        descend(layer, key, inner);
    }
    return inner;
}

Section Section::tableOrShared(const std::string& key) const {
    Section inner = empty(key);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        for (const std::string& each : Section(*layers_[layer], {}).keys()) {
            if (each != key && std::ranges::count(namesIn(each), key) > 0) {
                descend(layer, each, inner);
            }
        }
        descend(layer, key, inner);
    }
    return inner;
}

std::vector<Section> Section::tables(std::string_view key) const {
    std::vector<Section> all;
    for (const toml::node* item : items(key)) {
        if (item->is_table()) {
            const std::size_t place = all.size();
            all.emplace_back(*item->as_table(), dotted(titleOf(key), key)).item_ = place;
        } else if (item->value_exact<bool>() != false) {
            fail(key, "must be a table, or a list of tables: [{ key = value, ... }]");
        }
    }
    return all;
}

std::vector<const toml::node*> Section::items(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) {
        return {};
    }
    if (!node->is_array()) {
        return {node};
    }
    std::vector<const toml::node*> all;
    for (const toml::node& item : *node->as_array()) {
        all.push_back(&item);
    }
    return all;
}

std::string Section::textOf(std::string_view key, const toml::node& node) const {
    std::string value = node.value_exact<std::string>().value_or("");
    if (value.empty() || value.find('\0') != std::string::npos) {
        fail(key, "must be some text, in quotes");
    }
    return value;
}

std::int64_t Section::integerOf(std::string_view key, const toml::node& node, std::int64_t least,
                                std::int64_t most) const {
    // Not value<>, which would take 60.000, meant as sixty thousand, for 60.
    const std::optional<std::int64_t> value = node.value_exact<std::int64_t>();
    if (!value || *value < least || *value > most) {
        fail(key, fmt::format("must be a whole number from {} to {}, without quotes", least, most));
    }
    return *value;
}

Nanos Section::durationOf(std::string_view key, const toml::node& node, Nanos least,
                          Nanos most) const {
    double ns = -1;
    try {
        ns = parseDuration(node.value_exact<std::string>().value_or(""), 0);
    } catch (const InputError&) {
        ns = -1;
    }
    if (ns < static_cast<double>(least) || ns > static_cast<double>(most) || ns != std::round(ns)) {
        fail(key, fmt::format("must be a time from {} to {}, with its unit and in quotes, such as "
                              "\"150us\" or \"0.5ms\"",
                              formatDuration(static_cast<double>(least)),
                              formatDuration(static_cast<double>(most))));
    }
    return static_cast<Nanos>(ns);
}

std::optional<std::string> Section::text(std::string_view key) const {
    return has(key) ? std::optional(textOf(key, *find(key))) : std::nullopt;
}

std::optional<std::string> Section::text(std::string_view key, const Shape& shape) const {
    std::optional<std::string> value = text(key);
    if (value && (value->size() > Shape::longestText ||
                  !std::regex_match(*value, std::regex(shape.pattern)))) {
        fail(key, fmt::format("must be {}", shape.description));
    }
    return value;
}

std::string Section::wordOf(std::string_view key, const toml::node& node,
                            const std::vector<std::string_view>& valid) const {
    std::string value = textOf(key, node);
    if (std::ranges::find(valid, value) == valid.end()) {
        fail(key, fmt::format("is \"{}\", and must be one of \"{}\"", value,
                              fmt::join(valid, "\", \"")));
    }
    return value;
}

std::optional<std::string> Section::word(std::string_view key,
                                         const std::vector<std::string_view>& words) const {
    return has(key) ? std::optional(wordOf(key, *find(key), words)) : std::nullopt;
}

std::string_view Section::oneOf(std::string_view first, std::string_view second) const {
    for (std::size_t layer = layers_.size(); layer-- > 0;) {
        const bool hasFirst = layers_[layer]->contains(first);
        if (hasFirst && layers_[layer]->contains(second)) {
            fail(second, fmt::format("cannot stand beside {}. Take one out", first));
        }
        if (hasFirst || layers_[layer]->contains(second)) {
            return hasFirst ? first : second;
        }
    }
    return first;
}

std::optional<bool> Section::flag(std::string_view key) const {
    if (has(key) && !isFlag(key)) {
        fail(key, "must be true or false, without quotes");
    }
    return has(key) ? find(key)->value_exact<bool>() : std::nullopt;
}

std::optional<std::int64_t> Section::integer(std::string_view key, std::int64_t least,
                                             std::int64_t most) const {
    return has(key) ? std::optional(integerOf(key, *find(key), least, most)) : std::nullopt;
}

std::optional<Nanos> Section::duration(std::string_view key, Nanos least, Nanos most) const {
    return has(key) ? std::optional(durationOf(key, *find(key), least, most)) : std::nullopt;
}

double Section::periodOf(std::string_view key, const toml::node& node) const {
    double ns = 0;
    try {
        ns = parsePeriod(node.value_exact<std::string>().value_or(""));
    } catch (const InputError&) {
        ns = 0;
    }
    if (ns < 1e3 || ns > 3600e9) {
        fail(key, "must be a time from 1 µs to an hour, or a rate, with its unit and in quotes, "
                  "such as \"1ms\", \"0.5ms\" or \"4800Hz\"");
    }
    return ns;
}

std::optional<double> Section::period(std::string_view key) const {
    return has(key) ? std::optional(periodOf(key, *find(key))) : std::nullopt;
}

std::int64_t Section::bitRateOf(std::string_view key, const toml::node& node) const {
    try {
        return parseBitRate(node.value_exact<std::string>().value_or(""));
    } catch (const InputError&) {
        fail(key, R"(must be a rate, with its unit and in quotes, such as "20Mbit" or "500kbit")");
    }
}

std::optional<std::int64_t> Section::bitRate(std::string_view key) const {
    return has(key) ? std::optional(bitRateOf(key, *find(key))) : std::nullopt;
}

std::vector<std::string> Section::texts(std::string_view key) const {
    std::vector<std::string> values;
    for (const toml::node* item : items(key)) {
        values.push_back(textOf(key, *item));
    }
    return values;
}

std::vector<std::int64_t> Section::integers(std::string_view key, std::int64_t least,
                                            std::int64_t most) const {
    std::vector<std::int64_t> values;
    for (const toml::node* item : items(key)) {
        values.push_back(integerOf(key, *item, least, most));
    }
    return values;
}

std::vector<Nanos> Section::durations(std::string_view key, Nanos least, Nanos most) const {
    std::vector<Nanos> values;
    for (const toml::node* item : items(key)) {
        values.push_back(durationOf(key, *item, least, most));
    }
    return values;
}

std::vector<double> Section::periods(std::string_view key) const {
    std::vector<double> values;
    for (const toml::node* item : items(key)) {
        values.push_back(periodOf(key, *item));
    }
    return values;
}

std::vector<std::int64_t> Section::bitRates(std::string_view key) const {
    std::vector<std::int64_t> values;
    for (const toml::node* item : items(key)) {
        values.push_back(bitRateOf(key, *item));
    }
    return values;
}

std::vector<std::string> Section::words(std::string_view key,
                                        const std::vector<std::string_view>& valid) const {
    std::vector<std::string> values;
    for (const toml::node* item : items(key)) {
        if (item->value_exact<bool>() != false) {
            values.push_back(wordOf(key, *item, valid));
        }
    }
    return values;
}

bool Section::merges(std::string_view key) const {
    return std::ranges::none_of(layers_,
                                [&](const toml::table* layer) { return (*layer)[key].is_array(); });
}

std::string Section::canonical(std::string_view key) const {
    const std::vector<const toml::node*> all = items(key);
    std::ostringstream text;
    for (const toml::node* item : all) {
        if (item->is_string() && std::ranges::count(commandKeys, key) > 0) {
            text << commandRecord(item->as_string()->get()) << ',';
            continue;
        }
        if (!item->is_table()) {
            text << toml::json_formatter(*item) << ',';
            continue;
        }
        const Section inner = merges(key) ? table(key) : Section(*item->as_table(), {});
        const std::vector<std::string> keys = inner.keys();
        for (const std::string& each : std::set(keys.begin(), keys.end())) {
            text << each << '(' << inner.canonical(each) << ')';
        }
        text << ';';
    }
    return text.str();
}

} // namespace takt::lab
