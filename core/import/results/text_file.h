#pragma once

#include "capture/files/input_file.h"
#include "core/import/scanning.h"
#include "core/model/notice.h"
#include "core/model/spill/spill_list.h"

#include <ranges>

namespace takt {

/// A file's text in UTF-8, without a terminal's colours, and with a line feed for each end of line.
class TextFile {
public:
    /// Throws InputError if it is not text.
    TextFile(InputFile& file, Progress progress);

    const std::string& path() const { return path_; }
    auto text() const {
        return std::ranges::subrange(text_.begin(), SpillList<char>::Iterator(nullptr, size_));
    }
    std::size_t size() const { return size_; }
    /// Its first few MiB.
    std::string_view head() const { return head_; }
    /// Its first 64 KiB have these words.
    bool mentions(std::string_view words) const { return has(opening(), words); }
    /// One of their lines is this, but for blank ends.
    bool hasLine(std::string_view line) const;
    std::string_view opening() const { return head().substr(0, 65536); }

    /// The last line if it has no line end, as when a file is cut off; else empty.
    /// `forEachLine` gives this very view.
    std::string_view unendedLine() const { return unended_; }
    /// They are left out of the text, with the line that they broke off.
    bool endsInZeros() const { return endsInZeros_; }
    /// For a reader that finds signs of a cut in that line.
    Notice cutNotice() const;

    /// `visit(line)`, without blank ends unless it is to be `raw`. An InputError from it gets the
    /// file's name and the line's number.
    void forEachLine(const std::function<void(std::string_view)>& visit, bool raw = false) const;
    const Progress& progress() const { return progress_; }

private:
    void keep(const std::string& piece);

    std::string path_;
    SpillList<char> text_;
    /// How much of that counts, and where its last line feed ends.
    std::size_t size_ = 0;
    std::size_t ended_ = 0;
    std::string head_;
    std::string unended_;
    Progress progress_;
    bool endsInZeros_ = false;
};

/// All that is left, or about so much of it.
SpillList<char> wholeOf(InputFile& file, const Progress& progress,
                        std::size_t mostBytes = SIZE_MAX);

/// Without full-width and other special forms: "（ｍｓ）" is "(ms)".
std::string inPlainLetters(const std::string& text);

} // namespace takt
