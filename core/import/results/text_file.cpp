#include "core/import/results/text_file.h"

#include "core/import/results/binary_files.h"
#include "core/model/text.h"

#include <QRegularExpression>
#include <QStringDecoder>
#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t readBytes = 65536;
constexpr std::size_t mostLineBytes = std::size_t{1} << 20;
constexpr std::size_t linesBetweenReports = 16384;

/// A spreadsheet on Windows saves in its code page, and leaves no mark of that.
QString decoded(const std::string& bytes) {
    const auto marked = QStringConverter::encodingForData(bytes);
    QStringDecoder unicode(marked.value_or(QStringConverter::Utf8));
    const QString text = unicode(bytes);
    QStringDecoder windows("windows-1252");
    return marked || !unicode.hasError() || !windows.isValid() ? text : windows(bytes);
}

} // namespace

std::string wholeOf(InputFile& file, const Progress& progress) {
    std::string bytes;
    std::vector<std::uint8_t> piece(readBytes);
    while (const std::size_t count = file.read(piece)) {
        file.reportPosition(progress);
        bytes.append(reinterpret_cast<const char*>(piece.data()), count);
        if (std::max(std::ssize(bytes), file.size()) > std::int64_t{TextFile::mostBytes}) {
            throw InputError(fmt::format(
                "{} is over 1 GiB, the limit for a file of results. Split it.", file.path()));
        }
    }
    return bytes;
}

TextFile::TextFile(InputFile& file, Progress progress)
    : path_(file.path()), progress_(std::move(progress)) {
    if (decoded(file.head()).contains(QRegularExpression("[\\x00-\\x07\\x0e-\\x19]"))) {
        throw InputError(path_ + " " + faultOfBinary(file, progress_));
    }
    text_ = decoded(wholeOf(file, progress_.part(0, 0.2)))
                .remove(QRegularExpression("\x1b\\[[0-9;]*[A-Za-z]"))
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace(QChar::Nbsp, ' ')
                .toStdString();
    endsInZeros_ = text_.ends_with('\0');
    if (file.packingFault() || endsInZeros_) {
        text_.erase(text_.rfind('\n') + 1);
    }
}

bool TextFile::hasLine(std::string_view line) const {
    return mentions(line) && std::ranges::count(partsOf(opening(), '\n'), line) > 0;
}

Notice TextFile::cutNotice() const {
    return doubt(
        "cut_file",
        fmt::format("The file seems to be cut off in its last line, '{}', so a value from there "
                    "may be wrong or missing. If the line is whole, end it with a line break.",
                    singleLine(withoutBlankEnds(unendedLine()).substr(0, 100))));
}

void TextFile::forEachLine(const std::function<void(std::string_view)>& visit, bool raw) const {
    std::size_t number = 0;
    for (std::size_t start = 0; start < text_.size();) {
        const std::size_t end = std::min(text_.find('\n', start), text_.size());
        if (++number % linesBetweenReports == 0) {
            progress_.part(0.2, 1).report(start, text_.size());
        }
        try {
            if (end - start > mostLineBytes) {
                throw InputError("It is over 1 MiB long, which is the limit.");
            }
            const std::string_view line = text().substr(start, end - start);
            visit(raw ? line : withoutBlankEnds(line));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}, line {}: {}", path_, number, error.what()));
        }
        start = end + 1;
    }
}

std::string inPlainLetters(const std::string& text) {
    return QString::fromStdString(text).normalized(QString::NormalizationForm_KC).toStdString();
}

} // namespace takt
