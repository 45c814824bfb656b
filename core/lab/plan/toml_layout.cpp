#include "core/lab/plan/toml_layout.h"

#include "core/model/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt::lab {
namespace {

constexpr std::size_t mostDots = 20'000;
constexpr int deepest = 32;

void refuseDeepNesting(const toml::node& node, int depth) {
    if (depth > deepest) {
        throw toml::parse_error("Its keys are nested over 32 deep", node.source());
    }
    if (const toml::table* table = node.as_table()) {
        for (const auto& entry : *table) {
            refuseDeepNesting(entry.second, depth + 1);
        }
    } else if (const toml::array* array = node.as_array()) {
        for (const toml::node& item : *array) {
            refuseDeepNesting(item, depth + 1);
        }
    }
}

toml::table validToml(std::string_view text) {
    try {
        return parseToml(text);
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("This is not valid TOML. {}.", error.description()));
    }
}

} // namespace

toml::table parseToml(std::string_view text, std::string_view source) {
    // toml++ recurses for each part of a dotted key, and sets no limit.
    toml::source_position place{1, 1};
    for (std::size_t dots = 0; const char letter : text) {
        place.line += letter == '\n' ? 1U : 0U;
        if (letter == '.' && ++dots > mostDots) {
            throw toml::parse_error("It passes the maximum of 20,000 dots", place);
        }
    }
    toml::table table = toml::parse(text, source);
    refuseDeepNesting(table, 0);
    return table;
}

TomlLayout::TomlLayout(std::string written) : text(std::move(written)), root(validToml(text)) {
    lineStarts_.push_back(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
        lineStarts_.push_back(at + 1);
    }
}

const toml::node* TomlLayout::find(Keys path) const {
    const toml::node* node = &root;
    for (const std::string& key : path) {
        node = node != nullptr && node->is_table() ? node->as_table()->get(key) : nullptr;
    }
    return node;
}

// toml++ counts columns in code points.
std::size_t TomlLayout::offset(const toml::source_position& position) const {
    std::size_t at = lineStarts_.at(position.line - 1);
    for (std::size_t column = 1; column < position.column && at < text.size(); ++column) {
        do {
            ++at;
        } while (at < text.size() && (text[at] & 0xC0) == 0x80);
    }
    return at;
}

std::size_t TomlLayout::lineEnd(std::size_t at) const {
    return std::min(text.find_first_of("\r\n", at), text.size());
}

std::size_t TomlLayout::headerEnd(std::size_t at) const {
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

bool TomlLayout::isWritten(const toml::node& node) const {
    if (node.is_array_of_tables()) {
        return isWritten(node.as_array()->front());
    }
    return !node.is_table() || (&node != &root && text[begin(node)] == '{');
}

std::size_t TomlLayout::headerDepth(const toml::node& table) const {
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

void TomlLayout::gather(const toml::node& node, const std::vector<std::string>& path,
                        std::vector<Statement>& all) const {
    if (isWritten(node)) {
        all.push_back({path, false, lineStarts_.at(node.source().begin.line - 1), end(node)});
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

void TomlLayout::gatherInside(const toml::node& table, std::vector<std::string> path,
                              std::vector<Statement>& all) const {
    path.emplace_back();
    for (const auto& entry : *table.as_table()) {
        path.back() = entry.first.str();
        gather(entry.second, path, all);
    }
}

std::vector<Statement> TomlLayout::statements(Keys table) const {
    std::vector<Statement> all;
    gatherInside(*find(table), {table.begin(), table.end()}, all);
    std::ranges::sort(all, {}, &Statement::end);
    return all;
}

Keys TomlLayout::enclosingValue(Keys path) const {
    for (std::size_t depth = path.size() - 1; depth > 0; --depth) {
        if (const toml::node* node = find(path.first(depth)); node != nullptr && isWritten(*node)) {
            return path.first(depth);
        }
    }
    return {};
}

} // namespace takt::lab
