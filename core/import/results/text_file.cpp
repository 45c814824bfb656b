#include "core/import/results/text_file.h"

#include "core/model/text.h"
#include "core/model/units.h"
#include <QRegularExpression>
#include <QTextStream>
#include <algorithm>
#include <fmt/core.h>

namespace takt {
namespace {

constexpr std::size_t readBytes = 65536;
constexpr std::size_t mostLineBytes = std::size_t{1} << 20;
constexpr std::size_t linesBetweenReports = 16384;
constexpr int mostDigits = 36;
/// A float that was printed in full falls short of its whole number by less than one in so many.
constexpr int guardDigits = 4;

QString decoded(const std::string& bytes) {
    return QTextStream(QByteArray::fromRawData(bytes.data(), std::ssize(bytes))).readAll();
}

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::optional<std::int64_t> exponentIn(std::string_view power) {
    return wholeNumber(power.substr(power.starts_with('+') ? 1 : 0));
}

/// digits × 10^exponent
std::optional<Int128> shifted(Int128 digits, std::int64_t exponent) {
    for (; exponent < -guardDigits && digits != 0; ++exponent) {
        digits = exponent == -guardDigits - 1 ? (digits + 5) / 10 : digits / 10;
    }
    for (; exponent != 0 && digits != 0 && (exponent < 0 || digits <= largestNumber);
         exponent += exponent < 0 ? 1 : -1) {
        digits = exponent < 0 ? digits / 10 : digits * 10;
    }
    return digits <= largestNumber ? std::optional(digits) : std::nullopt;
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

std::optional<std::int64_t> scaledNumber(std::string_view text, std::int64_t unit) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    std::int64_t exponent = 0;
    if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
        const std::optional<std::int64_t> given = exponentIn(text.substr(mark + 1));
        if (given < -999 || given > 999) {
            return std::nullopt;
        }
        exponent = *given;
        text = text.substr(0, mark);
    }
    for (; unit >= 10; unit /= 10) {
        ++exponent;
    }
    Int128 digits = 0;
    int kept = 0;
    bool fraction = false;
    for (const char letter : text) {
        if (letter == '.' && !fraction) {
            fraction = true;
        } else if (!isDigit(letter)) {
            return std::nullopt;
        } else if (++kept <= mostDigits) {
            digits = digits * 10 + (letter - '0');
            exponent -= fraction ? 1 : 0;
        } else {
            exponent += fraction ? 0 : 1;
        }
    }
    const std::optional<Int128> whole = kept > 0 ? shifted(digits, exponent) : std::nullopt;
    return whole ? std::optional(static_cast<std::int64_t>(negative ? -*whole : *whole))
                 : std::nullopt;
}

std::optional<std::int64_t> numberAfter(std::string_view line, std::string_view label,
                                        std::int64_t unit) {
    const std::size_t at = line.find(label);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    line = withoutBlankEnds(line.substr(at + label.size()));
    std::string number(line.substr(0, line.find_first_not_of("-0123456789.,")));
    number.erase(number.find_last_not_of(',') + 1);
    std::ranges::replace(number, ',', '.');
    return scaledNumber(number, unit);
}

std::optional<double> figureAfter(std::string_view line, std::string_view label,
                                  std::int64_t unit) {
    return numberAfter(line, label, unit);
}

std::string inPlainLetters(const std::string& text) {
    return QString::fromStdString(text).normalized(QString::NormalizationForm_KC).toStdString();
}

std::vector<std::string_view> wordsOf(std::string_view line) {
    std::vector<std::string_view> words;
    for (std::size_t start = line.find_first_not_of(" \t"); start != std::string_view::npos;) {
        const std::size_t end = line.find_first_of(" \t", start);
        words.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(" \t", end);
    }
    return words;
}

} // namespace takt
