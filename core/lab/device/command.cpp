#include "core/lab/device/command.h"

#include "core/import/scanning.h"
#include "core/model/text.h"

#include <fmt/ranges.h>

#include <algorithm>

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
    return std::string(withoutBlankEnds(text));
}

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string_view> lines = partsOf(text, '\n');
    std::erase(lines, "");
    return {lines.begin(), lines.end()};
}

std::vector<std::string> takeWholeLines(std::string& unread) {
    const std::size_t whole = unread.rfind('\n') + 1;
    std::vector<std::string> lines = linesOf(unread.substr(0, whole));
    unread.erase(0, whole);
    return lines;
}

void keepEnd(std::string& text, std::size_t bytes) {
    text.erase(0, text.size() - std::min(text.size(), bytes));
}

Words wordsOf(const std::string& text) {
    const std::vector<std::string_view> words = takt::wordsOf(text);
    return {words.begin(), words.end()};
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
