#include "app/gui/runs/tag_text.h"

#include "app/gui/shared/labels.h"
#include "core/model/text.h"

namespace takt::gui {

QString tagText(const KeyValues& tags) {
    QString lines;
    for (const auto& [key, value] : tags) {
        lines += text(singleLine(key)) + '=' + text(singleLine(value)) + '\n';
    }
    return lines;
}

Relabelling tagChange(const KeyValues& before, const QString& lines) {
    Relabelling change;
    for (const QString& line : lines.split('\n')) {
        if (!line.trimmed().isEmpty()) {
            addTag(change.tags, line.toStdString());
        }
    }
    for (const auto& tag : before) {
        if (!change.tags.contains(tag.first)) {
            change.removedTags.push_back(tag.first);
        }
    }
    return change;
}

KeyValues soundTags(const QString& lines) {
    KeyValues tags;
    for (const QString& line : lines.split('\n')) {
        try {
            addTag(tags, line.toStdString());
        } catch (const InputError&) {
            continue;
        }
    }
    return tags;
}

} // namespace takt::gui
