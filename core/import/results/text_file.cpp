#include "core/import/results/text_file.h"

#include "core/model/text.h"

#include <QRegularExpression>
#include <QTextStream>
#include <fmt/core.h>

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t readBytes = 65536;
constexpr std::size_t mostLineBytes = std::size_t{1} << 20;
constexpr std::size_t linesBetweenReports = 16384;

QString decoded(const std::string& bytes) {
    return QTextStream(QByteArray::fromRawData(bytes.data(), std::ssize(bytes))).readAll();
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
        throw InputError(
            fmt::format("{} is not a pcap, pcapng or ERF capture, a takt-probe "
                        "recording, or isochron.dat; and for text, it has control characters.",
                        path_));
    }
    text_ = decoded(wholeOf(file, progress_.part(0, 0.2)))
                .remove(QRegularExpression("\x1b\\[[0-9;]*[A-Za-z]"))
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace(QChar::Nbsp, ' ')
                .toStdString();
    if (file.packingFault()) {
        text_.erase(text_.rfind('\n') + 1);
    }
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
