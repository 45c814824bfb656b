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
    return QString::fromStdString(commandLine)
        .replace(named, R"(\1(hidden))")
        .replace(inUrl, R"(\1(hidden))")
        .toStdString();
}

} // namespace takt::lab
