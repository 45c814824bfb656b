#pragma once

#include <string>
#include <vector>

namespace takt {

/// The words of each line of a shell's text as people paste it: continued lines are joined, and
/// comments, quotes and the marks of a word processor are taken out. With `hashIsPrompt`, a #
/// before a command starts no comment.
std::vector<std::vector<std::string>> pastedLines(std::string_view text, bool hashIsPrompt);

} // namespace takt
