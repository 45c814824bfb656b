#include "core/lab/plan/plan_edit.h"

#include "core/lab/plan/section.h"
#include "core/lab/plan/toml_layout.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace takt::lab {
namespace {

bool startsWith(Keys path, Keys start) {
    return path.size() >= start.size() && std::ranges::equal(path.first(start.size()), start);
}

std::string dottedPath(Keys path) {
    std::vector<std::string> parts;
    for (const std::string& key : path) {
        const bool bare = !key.empty() && std::ranges::all_of(key, [](unsigned char each) {
            return each < 0x80 && (std::isalnum(each) != 0 || each == '_' || each == '-');
        });
        parts.push_back(bare ? key : tomlString(key));
    }
    return fmt::format("{}", fmt::join(parts, "."));
}

std::string nested(Keys path, const std::string& value) {
    return path.empty() ? value : fmt::format("{{ {} = {} }}", dottedPath(path), value);
}

/// How many keys a plan usually has in the header: [test], but [devices.talker].
std::size_t usualHeaderDepth(const std::string& top) {
    return top == "devices" || top == "streams" || top == "tuning" || top == "loads" ||
                   top == "configurations"
               ? 2
               : 1;
}

std::string replaced(const TomlLayout& plan, const toml::node& node, const std::string& value) {
    return plan.text.substr(0, plan.begin(node)) + value + plan.text.substr(plan.end(node));
}

std::string inlineText(const TomlLayout& plan, const toml::node& node) {
    if (plan.isWritten(node)) {
        return plan.text.substr(plan.begin(node), plan.end(node) - plan.begin(node));
    }
    std::vector<std::string> parts;
    if (const toml::array* list = node.as_array()) {
        for (const toml::node& each : *list) {
            parts.push_back(inlineText(plan, each));
        }
        return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    for (const std::string& key : Section(*node.as_table(), "").keys()) {
        parts.push_back(dottedPath({&key, 1}) + " = " +
                        inlineText(plan, *node.as_table()->get(key)));
    }
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::vector<const toml::node*> nodesOf(const toml::node* node) {
    std::vector<const toml::node*> all;
    if (node != nullptr && node->is_array()) {
        std::ranges::transform(*node->as_array(), std::back_inserter(all),
                               [](const toml::node& each) { return &each; });
    } else if (node != nullptr) {
        all.push_back(node);
    }
    return all;
}

std::string editedInline(const TomlLayout& plan, Keys table, Keys removed,
                         const std::string& added) {
    std::vector<std::string> entries;
    std::size_t at = plan.begin(*plan.find(table)) + 1;
    for (const Statement& each : plan.statements(table)) {
        at = plan.text.find_first_not_of(" \t,", at);
        if (!startsWith(each.path, removed)) {
            entries.push_back(plan.text.substr(at, each.end - at));
        }
        at = each.end;
    }
    entries.push_back(added);
    std::erase(entries, "");
    return replaced(plan, *plan.find(table),
                    entries.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(entries, ", ")));
}

/// After the last key under the last header that is wanted; else after the keys above them all.
template <typename Wanted>
std::string inserted(const TomlLayout& plan, Wanted wanted, const std::string& lines) {
    std::optional<std::size_t> at;
    bool inside = true;
    for (const Statement& each : plan.statements({})) {
        inside = each.header ? wanted(each.path) : inside;
        at = inside ? plan.lineEnd(each.end) : at;
    }
    return at ? plan.text.substr(0, *at) + "\n" + lines + plan.text.substr(*at)
              : std::string(plan.text).insert(plan.start(), lines + "\n");
}

std::string withLine(const TomlLayout& plan, Keys path, const std::string& value) {
    std::size_t known = path.size() - 1;
    while (plan.find(path.first(known)) == nullptr) {
        --known;
    }
    const auto line = [&](std::size_t depth) {
        return dottedPath(path.subspan(depth)) + " = " + value;
    };
    // A table that only a longer header implies has no section yet to take the key.
    const bool implied = plan.headerDepth(*plan.find(path.first(known))) > known;
    if (implied || (known == 0 && (path.size() > 1 || value == "{}"))) {
        const std::size_t depth = std::min(std::max(known, usualHeaderDepth(path[0])),
                                           path.size() - (value == "{}" ? 0 : 1));
        return inserted(
            plan,
            [&](Keys header) { return header[0] == path[0] || (!implied && path[0] != "devices"); },
            fmt::format("\n[{}]{}", dottedPath(path.first(depth)),
                        depth < path.size() ? "\n" + line(depth) : ""));
    }
    while (known > 0 && plan.headerDepth(*plan.find(path.first(known))) != known) {
        --known;
    }
    return inserted(
        plan, [&](Keys header) { return std::ranges::equal(header, path.first(known)); },
        line(known));
}

std::string withoutLines(const TomlLayout& plan, Keys path) {
    std::string rest = plan.text;
    std::vector<Statement> lastFirst = plan.statements({});
    std::ranges::reverse(lastFirst);
    for (const Statement& each : lastFirst) {
        if (!startsWith(each.path, path)) {
            continue;
        }
        std::size_t from = each.begin;
        std::size_t to = std::min(rest.find_first_not_of(" \t\r", each.end), rest.size());
        if (to < rest.size() && rest[to] == '\n') {
            ++to;
            from -= each.header && rest.substr(0, from).ends_with("\n\n") ? 1U : 0U;
        }
        rest.erase(from, to - from);
    }
    return rest;
}

} // namespace

std::string tomlString(std::string_view text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value<std::string>(text),
                                   toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

PlanText::PlanText(std::string text) : layout_(std::make_shared<TomlLayout>(std::move(text))) {}

const std::string& PlanText::text() const {
    return layout_->text;
}

PlanText::Kind PlanText::kind(const KeyPath& path) const {
    const toml::node* node = layout_->find(path);
    if (node == nullptr) {
        return Kind::absent;
    }
    return node->is_table() ? Kind::table : node->is_array_of_tables() ? Kind::tables : Kind::value;
}

std::optional<std::string> PlanText::value(const KeyPath& path) const {
    if (kind(path) != Kind::value) {
        return std::nullopt;
    }
    return fmt::format("{}", fmt::join(values(path), ", "));
}

std::vector<std::string> PlanText::values(const KeyPath& path) const {
    std::vector<std::string> all;
    for (const toml::node* each : nodesOf(layout_->find(path))) {
        all.push_back(each->value_exact<std::string>().value_or(inlineText(*layout_, *each)));
    }
    return all;
}

std::string PlanText::written(const KeyPath& path) const {
    return kind(path) != Kind::absent ? inlineText(*layout_, *layout_->find(path)) : "";
}

std::vector<std::string> PlanText::items(const KeyPath& path) const {
    return kind(path) == Kind::table || kind(path) == Kind::tables ? values(path)
                                                                   : std::vector<std::string>();
}

PlanText PlanText::withItem(const KeyPath& path, std::size_t place,
                            const std::string& table) const {
    std::vector<std::string> all = items(path);
    const std::vector<const toml::node*> nodes = nodesOf(layout_->find(path));
    // In place where it can be, for the comments between the tables.
    if (!table.empty() && kind(path) == Kind::tables && layout_->isWritten(*nodes[0])) {
        const toml::node& node = *nodes[std::min(place, nodes.size() - 1)];
        return PlanText(
            replaced(*layout_, node, place < all.size() ? table : all.back() + ", " + table));
    }
    all.resize(std::max(all.size(), place + 1));
    all[place] = table;
    std::erase(all, "");
    return all.empty()
               ? without(path)
               : with(path, all.size() == 1 ? all[0] : fmt::format("[{}]", fmt::join(all, ", ")));
}

std::vector<std::string> PlanText::keys(const KeyPath& path) const {
    return kind(path) == Kind::table ? Section(*layout_->find(path)->as_table(), "").keys()
                                     : std::vector<std::string>();
}

PlanText PlanText::with(const KeyPath& path, const std::string& value) const {
    if (const toml::node* node = layout_->find(path)) {
        return layout_->isWritten(*node) ? PlanText(replaced(*layout_, *node, value))
                                         : without(path).with(path, value);
    }
    const Keys outer = layout_->enclosingValue(path);
    if (outer.empty()) {
        return PlanText(withLine(*layout_, path, value));
    }
    const Keys rest = Keys(path).subspan(outer.size());
    const toml::node& node = *layout_->find(outer);
    return PlanText(node.is_table()
                        ? editedInline(*layout_, outer, path, dottedPath(rest) + " = " + value)
                        : replaced(*layout_, node, nested(rest, value)));
}

PlanText PlanText::without(const KeyPath& path) const {
    if (kind(path) == Kind::absent) {
        return *this;
    }
    const Keys outer = layout_->enclosingValue(path);
    return PlanText(outer.empty() ? withoutLines(*layout_, path)
                                  : editedInline(*layout_, outer, path, {}));
}

} // namespace takt::lab
