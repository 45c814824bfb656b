#include "app/gui/shared/window_words.h"

#include "core/import/import_options.h"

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

QString inWindowWords(QString message) {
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
    const QString withFields = inImportWords(message);
    return withFields != message ? withFields + " That is in File > Open with options." : message;
}

} // namespace takt::gui
