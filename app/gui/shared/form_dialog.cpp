#include "app/gui/shared/form_dialog.h"

#include "app/gui/shared/banner.h"
#include "core/model/error.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMessageBox>
#include <QPushButton>

namespace takt::gui {

FormDialog::FormDialog(QWidget* parent, const QString& title)
    : QDialog(parent), form_(new QFormLayout(this)), problem_(new Banner(Banner::Tone::warning)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(480);
    problem_->setAccessibleName(tr("Problem"));
}

void FormDialog::addRow(const QString& label, QWidget* field) {
    field->setAccessibleName(QString(label).remove('&'));
    form_->addRow(label, field);
}

void FormDialog::addRow(QWidget* wide) {
    form_->addRow(wide);
}

void FormDialog::showProblem(const QString& problem) {
    problem_->setMessages({problem.toStdString()});
}

void FormDialog::ask(const QString& verb, std::function<void()> accepted) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* go = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, accepted = std::move(accepted)] {
        try {
            accepted();
            accept();
        } catch (const InputError& error) {
            showProblem(QString::fromUtf8(error.what()));
            adjustSize();
        }
    });
    form_->addRow(problem_);
    form_->addRow(buttons);
    go->setDefault(true);
    open();
}

void askQuestion(QWidget* parent, const QString& question, const std::vector<Answer>& answers) {
    auto* box =
        new QMessageBox(QMessageBox::Question, "Taktlab", question, QMessageBox::Cancel, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    for (const Answer& answer : answers) {
        // Queued, so that the box is gone before the answer opens another or closes the window.
        QObject::connect(box->addButton(answer.label, QMessageBox::AcceptRole),
                         &QPushButton::clicked, parent, [parent, chosen = answer.chosen] {
                             QMetaObject::invokeMethod(parent, chosen, Qt::QueuedConnection);
                         });
    }
    box->setDefaultButton(QMessageBox::Cancel);
    box->open();
}

} // namespace takt::gui
