#include "app/gui/shared/export_dialog.h"

#include <QFileDialog>

namespace takt::gui {

void askForFigureFile(QWidget* parent, QString suggestedName,
                      const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(parent, QObject::tr("Export figure"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters({"PDF (*.pdf)", "SVG (*.svg)", "PNG (*.png)"});
    dialog->setDefaultSuffix("pdf");
    dialog->selectFile(suggestedName.replace('/', '-') + ".pdf");
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.left(3).toLower());
    });
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

} // namespace takt::gui
