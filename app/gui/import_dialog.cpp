#include "app/gui/import_dialog.h"

#include "app/gui/shared/banner.h"
#include "core/model/units.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace takt::gui {

ImportDialog::ImportDialog(QWidget* parent)
    : QDialog(parent), filter_(new QLineEdit), period_(new QLineEdit), origin_(new QComboBox),
      problem_(new Banner(Banner::Tone::warning)) {
    setWindowTitle(tr("Open with options"));
    setMinimumWidth(480);
    filter_->setAccessibleName(tr("Filter"));
    filter_->setPlaceholderText(tr("Every frame; or as for tcpdump: udp dst port 7788"));
    period_->setAccessibleName(tr("Period"));
    period_->setPlaceholderText(tr("Inferred; or such as 1ms or 4800Hz"));
    origin_->addItems({"measured", "emulated", "generated", "published"});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ImportDialog::reject);

    auto* form = new QFormLayout(this);
    form->addRow(tr("&Filter"), filter_);
    form->addRow(tr("&Period"), period_);
    form->addRow(tr("The &data is"), origin_);
    form->addRow(problem_);
    form->addRow(buttons);
}

void ImportDialog::accept() {
    ImportOptions options;
    try {
        if (const QString filter = filter_->text().trimmed(); !filter.isEmpty()) {
            options.filter = filter.toStdString();
            checkFilter(*options.filter);
        }
        if (const QString period = period_->text().trimmed(); !period.isEmpty()) {
            options.periodNs = parsePeriod(period.toStdString());
        }
    } catch (const InputError& error) {
        problem_->setMessages(QStringList{QString::fromUtf8(error.what())});
        adjustSize();
        return;
    }
    emit chosen(options, {.origin = parseOrigin(origin_->currentText().toStdString())});
    QDialog::accept();
}

} // namespace takt::gui
