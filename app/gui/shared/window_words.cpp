#include "app/gui/shared/window_words.h"

#include "app/gui/shared/labels.h"
#include "core/import/import_options.h"
#include "core/lab/plan/plan_keys.h"

#include <QRegularExpression>

namespace takt::gui {

QString fieldLabelOf(QString key) {
    key.replace('-', ' ');
    key[0] = key[0].toUpper();
    return key;
}

QString inImportWords(QString message) {
    for (const ImportOption& option : importOptions()) {
        message.replace(QRegularExpression(QString("(?<= )--%1\\b").arg(option.key)),
                        "“" + fieldLabelOf(option.key) + "”");
    }
    return message;
}

QString inMenuWords(QString message) {
    if (!message.contains("--") && !message.contains("takt ") && !message.contains("for a shell")) {
        return message;
    }
    static const std::vector<std::pair<QRegularExpression, QString>> phrases = [] {
        std::vector<std::pair<QRegularExpression, QString>> all;
        for (const auto& [pattern, words] :
             std::initializer_list<std::pair<const char*, const char*>>{
                 {"`takt run --resume`|(?<=with )--resume(, in a terminal)?", "Lab > Resume"},
                 {"Run `takt restore [^`]*`", "Choose Lab > Restore the devices"},
                 {"`takt restore [^`]*`", "Lab > Restore the devices"},
                 {"`takt attach FILE`", "Lab > Attach a tap's recording"},
                 {"`takt doctor`", "Lab > Check"},
                 {"`takt refresh`", "View > Look for new runs"},
                 {"'takt adjust --until'", "Edit > Adjust the run"},
                 {"'takt preview'", "the preview"},
                 {"'takt show \\d+'", "Its Run page"},
                 {"Run takt as root", "Start Taktlab as root"},
                 {" \\(--rate\\)", ""},
                 {", in quotes for a shell", ""},
                 {"Give --baseline RUN", "Say which run is the baseline"},
                 {"Leave out --origin", "Open it without options"},
                 {"Give an interval with --fold", "Choose another view"},
                 {"Say where it is with --capture", "Put it back there"}}) {
            all.emplace_back(QRegularExpression(pattern), words);
        }
        return all;
    }();
    for (const auto& [pattern, words] : phrases) {
        message.replace(pattern, words);
    }
    return message;
}

QString inWindowWords(QString message) {
    message = inMenuWords(message);
    if (!message.contains("--")) {
        return message;
    }
    const QString withFields = inImportWords(message);
    return withFields != message ? withFields + " That is in File > Open with options." : message;
}

QString inFormWords(QString message, const std::vector<std::string>& bareKeys) {
    const auto labelOf = [](const QString& name) {
        const auto found =
            std::ranges::find(lab::planKeys(), name.toStdString(), &lab::PlanKey::name);
        return found != lab::planKeys().end() && *found->label != '\0'
                   ? "“" + QString(found->label) + "”"
                   : QString();
    };
    static const QRegularExpression key(
        R"re((?<![\w.`])(?:\[(?<table>[a-z]+)\]|(?<key>[a-z0-9_]+) = (?:\{ (?<inner>[a-z_]+) = )?)re"
        R"re((?<value>"[^"]*"|true|false|\d+)(?(inner) \})))re");
    const QString typed = std::exchange(message, {});
    qsizetype done = 0;
    for (const QRegularExpressionMatch& each : key.globalMatch(typed)) {
        const QString label = labelOf(each.captured("table") + each.captured("key"));
        const QString value = each.captured("value").remove('"');
        const QString inner = each.captured("inner");
        if (!label.isEmpty()) {
            message += typed.mid(done, each.capturedStart() - done) + label +
                       (inner.isEmpty() ? "" : " with " + labelOf(inner)) +
                       (value.isEmpty() ? ""
                                        : " = " + (value == "true"    ? "on"
                                                   : value == "false" ? "off"
                                                                      : value));
            done = each.capturedEnd();
        }
    }
    message += typed.mid(done);
    for (const QString& name : texts(bareKeys)) {
        if (const qsizetype at =
                message.lastIndexOf(QRegularExpression("(?<![\\w“])" + name + "\\b"));
            at >= 0 && !labelOf(name).isEmpty()) {
            message.replace(at, name.size(), labelOf(name));
        }
    }
    return inWindowWords(message);
}

} // namespace takt::gui
