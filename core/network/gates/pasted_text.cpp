#include "core/network/gates/pasted_text.h"

#include "core/model/text.h"

#include <algorithm>
#include <sstream>

namespace takt {
namespace {

std::string withPlainMarks(std::string_view text) {
    std::string plain(text);
    // Other backticks only quote the command.
    if (const std::size_t open = plain.find("base-time `"); open != std::string::npos) {
        const std::size_t first = plain.find('`', open);
        plain.replace(first, std::min(plain.find('`', first + 1), plain.size()) - first, "$TIME");
    }
    for (const auto& [old, fresh] : {std::pair<std::string_view, std::string_view>("\r\n", "\n"),
                                     {"\r", "\n"},
                                     {"\ufeff", ""},
                                     {"\u00a0", " "},
                                     {"\u2010", "-"},
                                     {"\u2011", "-"},
                                     {"–", "-"},
                                     {"−", "-"},
                                     {"\"", ""},
                                     {"'", ""},
                                     {"“", ""},
                                     {"”", ""},
                                     {"`", ""},
                                     {"&&", "\n"},
                                     {";", "\n"}}) {
        for (std::size_t at = 0; (at = plain.find(old, at)) != std::string::npos;
             at += fresh.size()) {
            plain.replace(at, old.size(), fresh);
        }
    }
    return plain;
}

std::string_view withoutComment(std::string_view line, bool hashIsPrompt) {
    const auto isCommand = [](std::string_view rest) {
        rest = withoutBlankEnds(rest);
        return rest.starts_with("tc ") || rest.starts_with("sudo ");
    };
    for (std::size_t at = 0; (at = line.find('#', at)) != std::string_view::npos; ++at) {
        if ((at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') &&
            !(hashIsPrompt && isCommand(line.substr(at + 1)))) {
            return line.substr(0, at);
        }
    }
    return line;
}

} // namespace

std::vector<std::vector<std::string>> pastedLines(std::string_view text, bool hashIsPrompt) {
    const std::string plain = withPlainMarks(text);
    std::vector<std::vector<std::string>> lines;
    bool goesOn = false;
    for (const std::string_view whole : partsOf(plain, '\n')) {
        std::string line(withoutBlankEnds(withoutComment(whole, hashIsPrompt)));
        if (line.empty()) {
            continue;
        }
        if (!goesOn) {
            lines.emplace_back();
        }
        goesOn = line.ends_with('\\');
        // Also within a line, where a paste has joined them.
        std::ranges::replace(line, '\\', ' ');
        std::istringstream words(line);
        for (std::string word; words >> word && word != "|";) {
            // A shell's prompt for a continued line.
            if (word != ">") {
                lines.back().push_back(word);
            }
        }
    }
    return lines;
}

} // namespace takt
