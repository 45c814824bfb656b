#pragma once

#include "capture/files/input_file.h"
#include "core/import/scanning.h"
#include "core/model/notice.h"

namespace takt {

/// A file's text in UTF-8, without a terminal's colours, and with a line feed for each end of line.
class TextFile {
public:
    static constexpr std::size_t mostBytes = std::size_t{1} << 30;

    /// Throws InputError if it is not text, or is too long.
    TextFile(InputFile& file, Progress progress);

    const std::string& path() const { return path_; }
    std::string_view text() const { return text_; }
    /// Its first 64 KiB have these words.
    bool mentions(std::string_view words) const { return has(opening(), words); }
    /// One of their lines is this, but for blank ends.
    bool hasLine(std::string_view line) const;
    std::string_view opening() const { return text().substr(0, 65536); }

    /// The last line if it has no line end, as when a file is cut off; else empty.
    std::string_view unendedLine() const { return text().substr(text_.rfind('\n') + 1); }
    /// They are left out of the text, with the line that they broke off.
    bool endsInZeros() const { return endsInZeros_; }
    /// For a reader that finds signs of a cut in that line.
    Notice cutNotice() const;

    /// `visit(line)`, without blank ends unless it is to be `raw`. An InputError from it gets the
    /// file's name and the line's number.
    void forEachLine(const std::function<void(std::string_view)>& visit, bool raw = false) const;
    const Progress& progress() const { return progress_; }

private:
    std::string path_;
    std::string text_;
    Progress progress_;
    bool endsInZeros_ = false;
};

/// All that is left. Throws InputError past TextFile::mostBytes.
std::string wholeOf(InputFile& file, const Progress& progress);

/// Without full-width and other special forms: "（ｍｓ）" is "(ms)".
std::string inPlainLetters(const std::string& text);

} // namespace takt
