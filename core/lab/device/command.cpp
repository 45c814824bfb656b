#include "core/lab/device/command.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace takt::lab {

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

std::string shellText(const Words& words) {
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("@%+:,./_-").find(char(c)) != std::string::npos;
    };
    std::string text;
    for (const std::string& word : words) {
        text += text.empty() ? "" : " ";
        if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) {
            text += word;
            continue;
        }
        text += '\'';
        for (const char c : word) {
            text += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
        }
        text += '\'';
    }
    return text;
}

Words script(const char* text, const Words& arguments) {
    return Words{"sh", "-c", text, "sh"} + arguments;
}

Command Command::write(const std::string& path, const std::string& value) {
    // Through cat, because a shell's own echo does not say why the kernel refused.
    return {script(R"(echo "$2" | cat > "$1")", {path, value}),
            fmt::format("echo {} > {}", shellText({value}), shellText({path}))};
}

std::string trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string::npos
               ? std::string()
               : std::string(text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first));
}

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        if (line = trimmed(line); !line.empty()) {
            lines.push_back(line);
        }
    }
    return lines;
}

Words wordsOf(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string squeezed(const std::string& text) {
    return fmt::format("{}", fmt::join(wordsOf(text), " "));
}

std::optional<std::string> afterLabel(const std::string& text, std::string_view label) {
    for (const std::string& line : linesOf(text)) {
        if (line.starts_with(label)) {
            return trimmed(std::string_view(line).substr(label.size()));
        }
    }
    return std::nullopt;
}

std::optional<std::string> wordAfter(const std::string& text, std::string_view word) {
    const Words words = wordsOf(text);
    const auto found = std::find(words.begin(), words.end(), word);
    return words.end() - found > 1 ? std::optional(*(found + 1)) : std::nullopt;
}

} // namespace takt::lab
