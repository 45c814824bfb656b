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

constexpr std::size_t headBytes = std::size_t{4} << 20;

template <typename Visit>
void forEachPiece(const SpillList<char>& bytes, std::size_t end, const Progress& progress,
                  Visit visit) {
    std::vector<char> scratch;
    for (std::size_t at = 0; at < end; at += readBytes) {
        progress.report(at, end);
        const std::span<const char> piece = bytes.view(at, std::min(readBytes, end - at), scratch);
        visit(std::string_view(piece.data(), piece.size()));
    }
}

std::string textBetween(const SpillList<char>& bytes, std::size_t from, std::size_t to) {
    std::vector<char> scratch;
    const std::span<const char> part = bytes.view(from, to - from, scratch);
    return {part.begin(), part.end()};
}

/// A spreadsheet on Windows saves in its code page, and leaves no mark of that.
QStringDecoder decoderOf(const SpillList<char>& bytes, const Progress& progress) {
    if (const auto marked = QStringConverter::encodingForData(
            textBetween(bytes, 0, std::min<std::size_t>(bytes.size(), 4)))) {
        return QStringDecoder(*marked);
    }
    QStringDecoder trial(QStringConverter::Utf8);
    forEachPiece(bytes, bytes.size(), progress,
                 [&](std::string_view piece) { return QString(trial(QByteArrayView(piece))); });
    QStringDecoder windows("windows-1252");
    return trial.hasError() && windows.isValid() ? std::move(windows)
                                                 : QStringDecoder(QStringConverter::Utf8);
}

bool startsAsText(const InputFile& file) {
    SpillList<char> head;
    head.add(file.head());
    return !QString(decoderOf(head, {})(file.head()))
                .contains(QRegularExpression("[\\x00-\\x07\\x0e-\\x19]"));
}

std::string cleaned(QString lines) {
    static const QRegularExpression colour("\x1b\\[[0-9;]*[A-Za-z]");
    return lines.remove(colour)
        .replace("\r\n", "\n")
        .replace('\r', '\n')
        .replace(QChar::Nbsp, ' ')
        .toStdString();
}

} // namespace

SpillList<char> wholeOf(InputFile& file, const Progress& progress, std::size_t mostBytes) {
    SpillList<char> bytes;
    std::vector<std::uint8_t> piece(readBytes);
    for (std::size_t count = 1; count > 0 && bytes.size() < mostBytes;) {
        count = file.read(piece);
        file.reportPosition(progress);
        bytes.add({reinterpret_cast<const char*>(piece.data()), count});
    }
    return bytes;
}

TextFile::TextFile(InputFile& file, Progress progress)
    : path_(file.path()), progress_(std::move(progress)) {
    if (!startsAsText(file)) {
        throw InputError(path_ + " " + faultOfBinary(file, progress_));
    }
    const SpillList<char> bytes = wholeOf(file, progress_.part(0, 0.05));
    QStringDecoder decoder = decoderOf(bytes, progress_.part(0.05, 0.1));
    QString rest;
    forEachPiece(bytes, bytes.size(), progress_.part(0.1, 0.2), [&](std::string_view piece) {
        rest += decoder(QByteArrayView(piece));
        // By whole lines, unless one is endless. A last CR may be half of a line's end.
        const qsizetype end =
            rest.size() > qsizetype{mostLineBytes}
                ? rest.size()
                : std::max(rest.lastIndexOf('\n'), rest.lastIndexOf('\r', -2)) + 1;
        keep(cleaned(rest.left(end)));
        rest.remove(0, end);
    });
    keep(cleaned(rest));
    endsInZeros_ = !text_.empty() && text_.back() == '\0';
    size_ = file.packingFault() || endsInZeros_ ? ended_ : text_.size();
    head_ = textBetween(text_, 0, std::min(size_, headBytes));
    unended_ = textBetween(text_, ended_, std::min(size_, ended_ + mostLineBytes + 1));
}

void TextFile::keep(const std::string& piece) {
    if (const std::size_t last = piece.rfind('\n'); last != std::string::npos) {
        ended_ = text_.size() + last + 1;
    }
    text_.add(piece);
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
    const auto take = [&](std::string_view line) {
        ++number;
        try {
            if (line.size() > mostLineBytes) {
                throw InputError("It is over 1 MiB long, which is the limit.");
            }
            visit(raw ? line : withoutBlankEnds(line));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}, line {}: {}", path_, number, error.what()));
        }
    };
    std::string lines;
    forEachPiece(text_, ended_, progress_.part(0.2, 1), [&](std::string_view piece) {
        lines += piece;
        std::string_view rest = lines;
        for (std::size_t end = rest.find('\n'); end != std::string_view::npos;
             end = rest.find('\n')) {
            take(rest.substr(0, end));
            rest.remove_prefix(end + 1);
        }
        if (rest.size() > mostLineBytes) {
            take(rest);
        }
        lines.erase(0, lines.size() - rest.size());
    });
    if (!unended_.empty()) {
        take(unended_);
    }
}

std::string inPlainLetters(const std::string& text) {
    return QString::fromStdString(text).normalized(QString::NormalizationForm_KC).toStdString();
}

} // namespace takt
