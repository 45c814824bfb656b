#pragma once

#include <optional>
#include <string>
#include <vector>

namespace takt::lab {

/// A program and its arguments. No shell reads them, so nothing in them is ever syntax.
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more);

/// As one would type them.
std::string shellText(const Words& words);

/// A script of ours, which gets whatever varies as $1, $2 and so on.
Words script(const char* text, const Words& arguments = {});

struct Command {
    /// `text` is for people, and says the same more plainly than the words do.
    Command(Words commandWords, std::string text = {})
        : words(std::move(commandWords)), shown(text.empty() ? shellText(words) : std::move(text)) {
    }

    static Command write(const std::string& path, const std::string& value);
    /// One that the user wrote for the shell.
    static Command own(const std::string& text) { return {{"sh", "-c", text}, text}; }

    Words words;
    std::string shown;
};

struct CommandResult {
    /// The status is this plus N if signal N ended it.
    static constexpr int signalled = 128;

    int status = 0;
    std::string out;
    std::string err;
};

// For reading what commands print.

std::string trimmed(std::string_view text);
/// Those that have a word, without blank ends.
std::vector<std::string> linesOf(const std::string& text);
/// The same, of text that comes in pieces. An unfinished line stays.
std::vector<std::string> takeWholeLines(std::string& unread);
void keepEnd(std::string& text, std::size_t bytes);
Words wordsOf(const std::string& text);
/// On one line, with single spaces.
std::string squeezed(const std::string& text);
/// The rest of the first line that starts with the label, indentation aside.
std::optional<std::string> afterLabel(const std::string& text, std::string_view label);
/// The word that follows this one.
std::optional<std::string> wordAfter(const std::string& text, std::string_view word);

} // namespace takt::lab
