#include "app/gui/manual.h"

#include "app/gui/shared/labels.h"
#include "core/workbench/locations.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QTextBrowser>

namespace takt::gui {
namespace {

constexpr int widestPicture = 900;

class Pages : public QTextBrowser {
public:
    /// A picture at its own size would make the text as wide.
    QVariant loadResource(int type, const QUrl& name) override {
        QVariant loaded = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource || loaded.isNull()) {
            return loaded;
        }
        const QImage picture = QImage::fromData(loaded.toByteArray());
        return picture.scaledToWidth(std::min(picture.width(), widestPicture),
                                     Qt::SmoothTransformation);
    }
};

} // namespace

void showManual(QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Manual"));
    dialog->resize(1000, 680);

    auto* pages = new Pages;
    pages->setAccessibleName(QObject::tr("Manual"));
    pages->setOpenExternalLinks(true);
    pages->setSource(
        QUrl::fromLocalFile(text(resourceDir().parent_path() / "doc/taktlab/README.md")));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    QObject::connect(buttons->addButton(QObject::tr("&Back"), QDialogButtonBox::ActionRole),
                     &QPushButton::clicked, pages, &QTextBrowser::backward);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(pages);
    layout->addWidget(buttons);
    dialog->show();
}

} // namespace takt::gui
