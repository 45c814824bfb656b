#include "app/gui/lab/plan/plan_editor.h"

#include "app/gui/lab/plan/device_list.h"
#include "app/gui/lab/plan/plan_document.h"
#include "app/gui/lab/plan/plan_form.h"
#include "app/gui/lab/plan/plan_text_view.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "core/model/error.h"
#include "core/workbench/locations.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTabWidget>
#include <QToolButton>

namespace takt::gui {
namespace {

QFileDialog* planDialog(QWidget* parent, const QString& title, const QString& near) {
    auto* dialog = new QFileDialog(parent, title, near.isEmpty() ? near : QFileInfo(near).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters({PlanEditor::tr("Plans (*.toml)"), PlanEditor::tr("All files (*)")});
    return dialog;
}

} // namespace

PlanEditor::PlanEditor()
    : document_(new PlanDocument(nullptr)), devices_(new DeviceList(*document_)),
      menu_(new QMenu(this)), title_(plainLabel({}, 1.35, QFont::DemiBold)),
      error_(new Banner(Banner::Tone::warning)), form_(new PlanForm(*document_, devices_)),
      views_(new QTabWidget), goToError_(new QToolButton) {
    makeMenu();
    title_->setAccessibleName(tr("Plan file"));
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    title_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
    error_->setAccessibleName(tr("Plan error"));
    goToError_->setText(tr("Show the field"));
    error_->layout()->addWidget(goToError_);
    connect(goToError_, &QToolButton::clicked, form_, &PlanForm::goToError);
    connect(views_, &QTabWidget::currentChanged, this, &PlanEditor::refresh);
    auto* files = new QPushButton(tr("Plan"));
    files->setMenu(menu_);
    auto* heading = new QHBoxLayout;
    heading->addWidget(title_, 1);
    heading->addWidget(files);

    views_->setAccessibleName(tr("Views of the plan"));
    views_->addTab(form_, tr("Form"));
    views_->addTab(new PlanTextView(*document_), tr("Text"));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(heading);
    // The banner lies over the views, so that its coming and going moves no control.
    auto* stack = new QGridLayout;
    stack->addWidget(views_, 0, 0);
    stack->addWidget(error_, 0, 0, Qt::AlignBottom);
    error_->setAutoFillBackground(true);
    layout->addLayout(stack, 1);
    error_->raise();

    // Adopted last, so that it outlives its views.
    document_->setParent(this);
    connect(document_, &PlanDocument::changed, this, &PlanEditor::refresh);
    refresh();
}

void PlanEditor::makeMenu() {
    menu_->addAction(tr("&New plan"), QKeySequence::New, this,
                     [this] { askBeforeLosingEdits([this] { document_->startNew(); }); });
    menu_->addAction(tr("&Open plan…"), this, &PlanEditor::askAndOpen);
    QMenu* shipped = menu_->addMenu(tr("Shipped &plans"));
    for (const QFileInfo& file :
         QDir(text(resourceDir() / "plans"))
             .entryInfoList({"*.toml"}, QDir::Files | QDir::NoSymLinks, QDir::Name)) {
        shipped->addAction(file.fileName(), this, [this, file] { open(file.filePath()); });
    }
    menu_->addAction(tr("&Save plan"), QKeySequence::Save, this, [this] { save(false, [] {}); });
    menu_->addAction(tr("Save plan &as…"), QKeySequence("Ctrl+Shift+S"), this,
                     [this] { save(true, [] {}); });
}

QList<QAction*> PlanEditor::fileActions() const {
    return menu_->actions();
}

bool PlanEditor::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::runtime_error& error) {
        emit failed(QString::fromUtf8(error.what()));
        return false;
    }
}

void PlanEditor::finishTyping() {
    if (auto* line = qobject_cast<QLineEdit*>(focusWidget())) {
        emit line->editingFinished();
    }
}

void PlanEditor::open(const QString& path, const std::function<void()>& then) {
    askBeforeLosingEdits([=, this] {
        if (attempt([&] { document_->open(path); }) && then) {
            then();
        }
    });
}

void PlanEditor::askAndOpen() {
    QFileDialog* dialog = planDialog(this, tr("Open a plan"), document_->path());
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { open(path); });
    dialog->open();
}

void PlanEditor::save(bool askForName, const std::function<void()>& then) {
    finishTyping();
    const auto write = [this, then](const QString& path) {
        if (attempt([&] { document_->saveAs(path); })) {
            then();
        }
    };
    if (!askForName && !document_->path().isEmpty()) {
        write(document_->path());
        return;
    }
    QFileDialog* dialog = planDialog(this, tr("Save the plan"), document_->path());
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("toml");
    dialog->selectFile(document_->fileName());
    connect(dialog, &QFileDialog::fileSelected, this, write, Qt::QueuedConnection);
    dialog->open();
}

void PlanEditor::askBeforeLosingEdits(const std::function<void()>& then) {
    if (!document_->modified()) {
        then();
        return;
    }
    askQuestion(this, tr("%1 has changes that are not saved.").arg(document_->fileName()),
                {{tr("&Save"), [this, then] { save(false, then); }}, {tr("&Discard"), then}});
}

void PlanEditor::refresh() {
    title_->setText(document_->fileName() + (document_->modified() ? " •" : ""));
    title_->setToolTip(plainToolTip(
        document_->path().isEmpty() ? tr("It has no file of its own yet.") : document_->path()));
    // A plan that has only been begun is not at fault.
    const bool faulty = document_->plan() == nullptr && !document_->lacksDevices();
    const QString ofField =
        faulty && views_->currentWidget() == form_ ? form_->errorWords() : QString();
    goToError_->setVisible(!ofField.isEmpty());
    error_->setMessages(faulty ? QStringList{ofField.isEmpty() ? document_->error() : ofField}
                               : QStringList());
}

} // namespace takt::gui
