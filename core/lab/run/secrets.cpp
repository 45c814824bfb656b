#include "core/lab/run/secrets.h"

#include <QRegularExpression>

namespace takt::lab {

std::string withoutSecrets(const std::string& commandLine) {
    static const QString name =
        R"((?:pass(?:word|wd|phrase)?|secret|token|credential|psk|[._-]key))";
    static const QString value = R"((?:"[^"]*"|'[^']*'|\S)++)";
    static const QRegularExpression named("(" + name + R"(=|(?<!\S)--[\w-]*?)" + name + " +)" +
                                              value,
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression inUrl(R"((://[^\s/:@]*:)[^\s/@]+(?=@))");
    // These letters mean a secret only to these programs: to mkdir, -p does not.
    static const QRegularExpression ofProgram(
        R"((\bsshpass +-p *|\bcurl\b[^;|&]*? (?:-u *|--user +)[^\s:'"]*:))" + value);
    static const QRegularExpression inHeader(R"((Authorization: *\w+ +)[^\s'"]+)",
                                             QRegularExpression::CaseInsensitiveOption);
    return QString::fromStdString(commandLine)
        .replace(ofProgram, R"(\1(hidden))")
        .replace(inHeader, R"(\1(hidden))")
        .replace(named, R"(\1(hidden))")
        .replace(inUrl, R"(\1(hidden))")
        .toStdString();
}

} // namespace takt::lab
