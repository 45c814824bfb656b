#pragma once

#include <toml++/toml.h>

#include <span>
#include <string>
#include <vector>

namespace takt::lab {

/// Throws toml::parse_error, also for keys that are nested past the limit.
toml::table parseToml(std::string_view text, std::string_view source = {});

using Keys = std::span<const std::string>;

/// A `[header]` or a `key = value`, by its bytes in the text.
struct Statement {
    std::vector<std::string> path;
    bool header = false;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Where each part of a TOML text is written, in bytes from its start.
class TomlLayout {
public:
    /// Throws InputError unless it is valid TOML.
    explicit TomlLayout(std::string written);

    const std::string text;
    const toml::table root;

    const toml::node* find(Keys path) const;
    /// After any byte-order mark.
    std::size_t start() const { return lineStarts_[0]; }
    std::size_t begin(const toml::node& node) const { return offset(node.source().begin); }
    std::size_t end(const toml::node& node) const { return offset(node.source().end); }
    std::size_t lineEnd(std::size_t at) const;

    /// It stands to the right of an equals sign, unlike a table made by a header or dotted keys.
    bool isWritten(const toml::node& node) const;
    /// How many keys the header has that made this table; 0 if dotted keys made it.
    std::size_t headerDepth(const toml::node& table) const;
    /// Those directly in the table, which is the whole plan or an inline one, in order.
    std::vector<Statement> statements(Keys table) const;
    /// The longest start of the path, short of all of it, that is written as a value.
    Keys enclosingValue(Keys path) const;

private:
    std::size_t offset(const toml::source_position& position) const;
    /// Where its line's comment starts, or the line ends.
    std::size_t headerEnd(std::size_t at) const;
    void gather(const toml::node& node, const std::vector<std::string>& path,
                std::vector<Statement>& all) const;
    void gatherInside(const toml::node& table, std::vector<std::string> path,
                      std::vector<Statement>& all) const;

    std::vector<std::size_t> lineStarts_;
};

} // namespace takt::lab
