#include "core/lab/plan/plan_edit.h"

#include "core/lab/plan/readers.h"
#include "core/model/error.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <sstream>

namespace takt::lab {
namespace {

using Keys = std::span<const std::string>;

/// A `[header]` or a `key = value`, by its bytes in the text.
struct Statement {
    KeyPath path;
    bool header = false;
    std::size_t begin = 0;
    std::size_t end = 0;
};

bool startsWith(Keys path, Keys start) {
    return path.size() >= start.size() && std::ranges::equal(path.first(start.size()), start);
}

std::string dotted(Keys path) {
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
    return path.empty() ? value : fmt::format("{{ {} = {} }}", dotted(path), value);
}

/// How many keys a plan usually has in the header: [test], but [devices.talker].
std::size_t usualHeaderDepth(const std::string& top) {
    return top == "test" || top == "capture" || top == "sweep" ? 1 : 2;
}

void eraseLength(toml::table& test) {
    for (const char* key : {"count", "duration", "warm_up"}) {
        test.erase(key);
    }
}

void eraseCounts(toml::table& configuration) {
    configuration.erase("repeats");
    configuration.erase("shuffle");
    if (toml::table* test = configuration["test"].as_table()) {
        eraseLength(*test);
        if (test->empty()) {
            configuration.erase("test");
        }
    }
    if (toml::table* streams = configuration["streams"].as_table()) {
        streams->for_each([](const toml::key&, toml::table& stream) { eraseLength(stream); });
    }
}

} // namespace

struct PlanText::Parsed {
    std::string text;
    toml::table root;
    std::vector<std::size_t> lineStarts;

    const toml::node* find(Keys path) const {
        const toml::node* node = &root;
        for (const std::string& key : path) {
            node = node != nullptr && node->is_table() ? node->as_table()->get(key) : nullptr;
        }
        return node;
    }

    /// toml++ counts columns in code points.
    std::size_t offset(const toml::source_position& position) const {
        std::size_t at = lineStarts.at(position.line - 1);
        for (std::size_t column = 1; column < position.column && at < text.size(); ++column) {
            do {
                ++at;
            } while (at < text.size() && (text[at] & 0xC0) == 0x80);
        }
        return at;
    }
    std::size_t begin(const toml::node& node) const { return offset(node.source().begin); }
    std::size_t end(const toml::node& node) const { return offset(node.source().end); }
    std::size_t lineEnd(std::size_t at) const {
        return std::min(text.find_first_of("\r\n", at), text.size());
    }

    /// Where its line's comment starts, or the line ends.
    std::size_t headerEnd(std::size_t at) const {
        const std::size_t last = lineEnd(at);
        for (char quote = 0; at < last && (quote != 0 || text[at] != '#'); ++at) {
            if (quote == '"' && text[at] == '\\') {
                ++at;
            } else if (quote != 0 ? text[at] == quote : text[at] == '"' || text[at] == '\'') {
                quote = quote != 0 ? '\0' : text[at];
            }
        }
        return at;
    }

    /// It stands to the right of an equals sign, unlike a table made by a header or dotted keys.
    bool isWritten(const toml::node& node) const {
        if (node.is_array_of_tables()) {
            return isWritten(node.as_array()->front());
        }
        return !node.is_table() || (&node != &root && text[begin(node)] == '{');
    }

    /// How many keys the header has that made this table; 0 if dotted keys made it.
    std::size_t headerDepth(const toml::node& table) const {
        const std::size_t at = begin(table);
        if (&table == &root || text[at] != '[') {
            return 0;
        }
        const toml::table header = toml::parse(text.substr(at, lineEnd(at) - at));
        std::size_t depth = 0;
        for (const toml::table* each = &header; each != nullptr && !each->empty(); ++depth) {
            each = each->cbegin()->second.as_table();
        }
        return depth;
    }

    void gather(const toml::node& node, const KeyPath& path, std::vector<Statement>& all) const {
        if (isWritten(node)) {
            all.push_back({path, false, lineStarts.at(node.source().begin.line - 1), end(node)});
        } else if (node.is_array()) {
            for (const toml::node& each : *node.as_array()) {
                gather(each, path, all);
            }
        } else {
            if (!path.empty() && headerDepth(node) == path.size()) {
                all.push_back({path, true, begin(node), headerEnd(begin(node))});
            }
            gatherInside(node, path, all);
        }
    }

    void gatherInside(const toml::node& table, KeyPath path, std::vector<Statement>& all) const {
        path.emplace_back();
        for (const auto& entry : *table.as_table()) {
            path.back() = entry.first.str();
            gather(entry.second, path, all);
        }
    }

    /// Those directly in the table, which is the whole plan or an inline one, in order.
    std::vector<Statement> statements(Keys table) const {
        std::vector<Statement> all;
        gatherInside(*find(table), {table.begin(), table.end()}, all);
        std::ranges::sort(all, {}, &Statement::end);
        return all;
    }

    /// The longest start of the path, short of all of it, that is written as a value.
    Keys enclosingValue(Keys path) const {
        for (std::size_t depth = path.size() - 1; depth > 0; --depth) {
            if (const toml::node* node = find(path.first(depth));
                node != nullptr && isWritten(*node)) {
                return path.first(depth);
            }
        }
        return {};
    }

    std::string replaced(const toml::node& node, const std::string& value) const {
        return text.substr(0, begin(node)) + value + text.substr(end(node));
    }

    std::string editedInline(Keys table, Keys removed, const std::string& added) const {
        std::vector<std::string> entries;
        std::size_t at = begin(*find(table)) + 1;
        for (const Statement& each : statements(table)) {
            at = text.find_first_not_of(" \t,", at);
            if (!startsWith(each.path, removed)) {
                entries.push_back(text.substr(at, each.end - at));
            }
            at = each.end;
        }
        entries.push_back(added);
        std::erase(entries, "");
        return replaced(*find(table),
                        entries.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(entries, ", ")));
    }

    /// After the last key under the last header that is wanted; else after the keys above them all.
    template <typename Wanted>
    std::string inserted(Wanted wanted, const std::string& lines) const {
        std::optional<std::size_t> at;
        bool inside = true;
        for (const Statement& each : statements({})) {
            inside = each.header ? wanted(each.path) : inside;
            at = inside ? lineEnd(each.end) : at;
        }
        return at ? text.substr(0, *at) + "\n" + lines + text.substr(*at)
                  : std::string(text).insert(lineStarts[0], lines + "\n");
    }

    std::string withLine(Keys path, const std::string& value) const {
        std::size_t known = path.size() - 1;
        while (find(path.first(known)) == nullptr) {
            --known;
        }
        const auto line = [&](std::size_t depth) {
            return dotted(path.subspan(depth)) + " = " + value;
        };
        // A table that only a longer header implies has no section yet to take the key.
        const bool implied = headerDepth(*find(path.first(known))) > known;
        if (implied || (known == 0 && path.size() > 1)) {
            const std::size_t depth = std::min(std::max(known, usualHeaderDepth(path[0])),
                                               path.size() - (value == "{}" ? 0 : 1));
            return inserted(
                [&](Keys header) {
                    return header[0] == path[0] || (!implied && path[0] != "devices");
                },
                fmt::format("\n[{}]{}", dotted(path.first(depth)),
                            depth < path.size() ? "\n" + line(depth) : ""));
        }
        while (known > 0 && headerDepth(*find(path.first(known))) != known) {
            --known;
        }
        return inserted([&](Keys header) { return std::ranges::equal(header, path.first(known)); },
                        line(known));
    }

    std::string withoutLines(Keys path) const {
        std::string rest = text;
        std::vector<Statement> lastFirst = statements({});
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
};

std::string tomlString(std::string_view text) {
    std::string quoted = "\"";
    for (const char each : text) {
        if (static_cast<unsigned char>(each) < 0x20 || each == 0x7F) {
            quoted += fmt::format("\\u{:04X}", static_cast<int>(each));
        } else {
            quoted += each == '"' || each == '\\' ? std::string{'\\', each} : std::string{each};
        }
    }
    return quoted + '"';
}

PlanText::PlanText(std::string text) {
    auto parsed = std::make_shared<Parsed>();
    try {
        parsed->root = parseToml(text);
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("This is not valid TOML. {}.", error.description()));
    }
    parsed->lineStarts.push_back(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
        parsed->lineStarts.push_back(at + 1);
    }
    parsed->text = std::move(text);
    parsed_ = std::move(parsed);
}

const std::string& PlanText::text() const {
    return parsed_->text;
}

PlanText::Kind PlanText::kind(const KeyPath& path) const {
    const toml::node* node = parsed_->find(path);
    if (node == nullptr) {
        return Kind::absent;
    }
    return node->is_table() ? Kind::table : node->is_array_of_tables() ? Kind::tables : Kind::value;
}

std::optional<std::string> PlanText::value(const KeyPath& path) const {
    if (kind(path) != Kind::value) {
        return std::nullopt;
    }
    const auto plain = [&](const toml::node& node) {
        const std::size_t from = parsed_->begin(node);
        return node.value_exact<std::string>().value_or(
            text().substr(from, parsed_->end(node) - from));
    };
    const toml::node& node = *parsed_->find(path);
    if (!node.is_array()) {
        return plain(node);
    }
    std::vector<std::string> items;
    std::ranges::transform(*node.as_array(), std::back_inserter(items), plain);
    return fmt::format("{}", fmt::join(items, ", "));
}

std::vector<std::string> PlanText::keys(const KeyPath& path) const {
    return kind(path) == Kind::table ? Section(*parsed_->find(path)->as_table(), "").keys()
                                     : std::vector<std::string>();
}

PlanText PlanText::with(const KeyPath& path, const std::string& value) const {
    if (const toml::node* node = parsed_->find(path)) {
        return parsed_->isWritten(*node) ? PlanText(parsed_->replaced(*node, value))
                                         : without(path).with(path, value);
    }
    const Keys outer = parsed_->enclosingValue(path);
    if (outer.empty()) {
        return PlanText(parsed_->withLine(path, value));
    }
    const Keys rest = Keys(path).subspan(outer.size());
    const toml::node& node = *parsed_->find(outer);
    return PlanText(node.is_table()
                        ? parsed_->editedInline(outer, path, dotted(rest) + " = " + value)
                        : parsed_->replaced(node, nested(rest, value)));
}

PlanText PlanText::without(const KeyPath& path) const {
    if (kind(path) == Kind::absent) {
        return *this;
    }
    const Keys outer = parsed_->enclosingValue(path);
    return PlanText(outer.empty() ? parsed_->withoutLines(path)
                                  : parsed_->editedInline(outer, path, {}));
}

DevicePlan PlanText::device(const std::string& name) const {
    // The smallest plan around it, so that its keys are checked as any plan's are.
    toml::table plan{
        {"name", "device"},
        {"devices", toml::table{}},
        {"test",
         toml::table{{"kind", "wakeup"}, {"sender", name}, {"period", "1ms"}, {"count", 1}}}};
    if (const toml::node* own = parsed_->find(KeyPath{"devices", name})) {
        plan["devices"].as_table()->insert(name, *own);
    }
    std::ostringstream written;
    written << toml::toml_formatter(plan, toml::format_flags::allow_unicode_strings);
    try {
        return parsePlan(written.str(), "").devices.at(0);
    } catch (const InputError& error) {
        // Without its line, which is none of the user's.
        const std::string message = error.what();
        throw InputError(message.substr(message.find(": ") + 2));
    }
}

std::string PlanText::examinedPart() const {
    toml::table plan = parsed_->root;
    plan.erase("name");
    plan.erase("origin");
    eraseCounts(plan);
    if (toml::table* configurations = plan["configurations"].as_table()) {
        configurations->for_each([](const toml::key&, toml::table& each) { eraseCounts(each); });
    }
    std::ostringstream written;
    written << toml::json_formatter(plan);
    return written.str();
}

} // namespace takt::lab
