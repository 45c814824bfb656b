#include "app/gui/shared/save_dialog.h"

#include <QFileDialog>
#include <QSettings>

namespace takt::gui {

void askWhereToSave(QWidget* parent, const QString& title, QString suggestedName,
                    const QStringList& kinds, const std::function<void(const QString&)>& chosen) {
    const auto suffixOf = [](const QString& kind) { return kind.section('.', -1).chopped(1); };
    auto* dialog = new QFileDialog(parent, title, QSettings().value("saveFolder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(kinds);
    dialog->setDefaultSuffix(suffixOf(kinds.front()));
    dialog->selectFile(suggestedName.replace('/', '-') + '.' + dialog->defaultSuffix());
    QObject::connect(
        dialog, &QFileDialog::filterSelected, dialog,
        [dialog, suffixOf](const QString& kind) { dialog->setDefaultSuffix(suffixOf(kind)); });
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [chosen](const QString& path) {
        QSettings().setValue("saveFolder", QFileInfo(path).path());
        chosen(path);
    });
    dialog->open();
}

} // namespace takt::gui
