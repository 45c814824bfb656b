#include "core/model/setup.h"

#include "core/model/units.h"

#include <algorithm>
#include <mutex>

namespace takt {
namespace {

using Place = std::pair<std::string_view, std::string_view>;

Place placeOf(const Setting& setting) {
    return {setting.scope, setting.key};
}

} // namespace

std::string Setting::name() const {
    return scope + (scope.empty() || key.empty() ? "" : ".") + key;
}

std::string Setting::inForce() const {
    return before.value_or(after.value_or("not read"));
}

std::optional<std::string> Setting::changedTo() const {
    return before && after != before ? after : std::nullopt;
}

bool Setting::isAstray() const {
    // One that was read before the run had to hold, or there would be no run.
    return !incidental && (changedTo() || (!before && asked && after != asked));
}

struct Settings::Stored {
    std::string text;
    std::vector<Setting> (*read)(std::string_view) = nullptr;
    std::once_flag once;
    std::vector<Setting> all;
};

Settings::Settings(std::initializer_list<Setting> settings) : own_(settings) {
    std::ranges::sort(own_, {}, placeOf);
}

Settings::Settings(std::string stored, std::vector<Setting> (*read)(std::string_view))
    : stored_(std::make_shared<Stored>()) {
    stored_->text = std::move(stored);
    stored_->read = read;
}

const std::vector<Setting>& Settings::all() const {
    if (!stored_) {
        return own_;
    }
    std::call_once(stored_->once, [&stored = *stored_] {
        stored.all = stored.read(stored.text);
        if (!std::ranges::is_sorted(stored.all, {}, placeOf)) {
            std::ranges::sort(stored.all, {}, placeOf);
        }
    });
    return stored_->all;
}

bool Settings::operator==(const Settings& other) const {
    return (stored_ && other.stored_ && stored_->text == other.stored_->text) ||
           all() == other.all();
}

Setting& Settings::operator()(std::string_view scope, std::string_view key) {
    if (stored_) {
        own_ = all();
        stored_.reset();
    }
    const Place place(scope, key);
    const auto found = std::ranges::lower_bound(own_, place, {}, placeOf);
    return found != own_.end() && placeOf(*found) == place
               ? *found
               : *own_.insert(found, {std::string(scope), std::string(key)});
}

void Settings::set(std::string_view scope, std::string_view key, std::string value) {
    (*this)(scope, key).before = std::move(value);
}

void Settings::setIncidental(std::string_view scope, std::string_view key, std::string value) {
    Setting& setting = (*this)(scope, key);
    setting.before = std::move(value);
    setting.incidental = true;
}

std::optional<std::string> Settings::value(std::string_view scope, std::string_view key) const {
    const Place place(scope, key);
    const auto found = std::ranges::lower_bound(all(), place, {}, placeOf);
    return found != all().end() && placeOf(*found) == place ? found->before : std::nullopt;
}

std::optional<std::int64_t> Settings::number(std::string_view scope, std::string_view key) const {
    return leadingNumber(value(scope, key).value_or(""));
}

std::vector<std::string> Settings::valuesOf(std::string_view key) const {
    std::vector<std::string> values;
    for (const Setting& each : all()) {
        if (each.key == key && each.before && std::ranges::count(values, *each.before) == 0) {
            values.push_back(*each.before);
        }
    }
    return values;
}

} // namespace takt
