#include "app/gui/import_dialog.h"

#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "app/gui/shared/window_words.h"
#include "core/workbench/preview_table.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>

namespace takt::gui {
namespace {

constexpr int typingPauseMs = 250;

void offer(QComboBox& field, const std::vector<std::string>& words) {
    if (field.count() == 0) {
        const QSignalBlocker quiet(field);
        const QString typed = field.currentText();
        field.addItems(texts(words));
        field.setCurrentIndex(-1);
        field.setEditText(typed);
    }
}

} // namespace

ImportDialog::ImportDialog(QWidget* parent, QStringList files, Purpose purpose)
    : QDialog(parent), files_(std::move(files)), purpose_(purpose), form_(new QFormLayout),
      earlier_(new QComboBox), origin_(new QComboBox),
      join_(new QCheckBox(tr("&Join them into one run"))),
      sameClock_(new QCheckBox(tr("Both taps &share a clock"))),
      table_(new TableView(tr("Preview"))), notes_(quietLabel()),
      problem_(new Banner(Banner::Tone::warning)), typing_(new QTimer(this)) {
    const bool delay = purpose == Purpose::delay;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle((delay ? tr("Measure delay: %1") : tr("Open %1"))
                       .arg(QFileInfo(files_.front()).fileName()));
    earlier_->setAccessibleName(tr("Earlier"));
    for (const QString& file : files_) {
        earlier_->addItem(QFileInfo(file).fileName());
    }
    form_->addRow(tr("&Earlier"), earlier_);
    form_->setRowVisible(earlier_, delay && files_.size() > 1);
    std::ranges::for_each(importOptions(),
                          [this](const ImportOption& option) { addField(option); });
    offer(*fields_["unit"], {"ns", "us", "ms", "s"});
    offer(*fields_["time-unit"], {"ns", "us", "ms", "s"});
    offer(*fields_["decimal"], {"point", "comma"});
    offer(*fields_["metric"],
          {"round_trip", "one_way_delay", "wakeup_latency", "launch_error", "period_deviation"});
    origin_->addItems({"measured", "emulated", "generated", "published"});
    origin_->setAccessibleName(tr("Origin"));
    form_->addRow(tr("The &data is"), origin_);
    form_->addRow(QString(), join_);
    form_->setRowVisible(join_, false);
    form_->addRow(QString(), sameClock_);
    form_->setRowVisible(sameClock_, delay && files_.size() > 1);
    notes_->setWordWrap(true);
    problem_->setAccessibleName(tr("Problem"));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    go_ = buttons->addButton(delay ? tr("Measure") : tr("Open"), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ImportDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(table_, 1);
    layout->addWidget(notes_);
    layout->addWidget(problem_);
    layout->addLayout(form_);
    layout->addWidget(buttons);
    go_->setDefault(true);
    resize(900, 620);

    typing_->setSingleShot(true);
    typing_->setInterval(typingPauseMs);
    connect(typing_, &QTimer::timeout, this, &ImportDialog::refresh);
    connect(&previewing_, &LatestJob::failed, this, &ImportDialog::showProblem);
    refresh();
}

void ImportDialog::addField(const ImportOption& option) {
    auto* field = fields_[option.key] = new QComboBox;
    field->setEditable(true);
    field->setInsertPolicy(QComboBox::NoInsert);
    field->setCompleter(nullptr);
    field->setAccessibleName(fieldLabelOf(option.key));
    field->lineEdit()->setPlaceholderText(option.help);
    form_->addRow(fieldLabelOf(option.key), field);
    form_->setRowVisible(field, false);
    connect(field, &QComboBox::editTextChanged, typing_, qOverload<>(&QTimer::start));
}

ImportOptions ImportDialog::options() const {
    ImportOptions options{.joining = join_->isChecked() ? Joining::all : Joining::rings,
                          .sameClock = sameClock_->isChecked()};
    for (const ImportOption& option : importOptions()) {
        try {
            if (const QString typed = fields_.at(option.key)->currentText().trimmed();
                !typed.isEmpty()) {
                option.take(options, typed.toStdString());
            }
        } catch (const InputError& error) {
            throw InputError(fieldLabelOf(option.key).toStdString() + ": " + error.what());
        }
    }
    return options;
}

void ImportDialog::refresh() {
    try {
        previewing_.start(
            [path = files_.front().toStdString(), typed = options()](const Progress& progress) {
                return Workbench::preview(path, typed, progress);
            },
            [this](const Preview& preview) { showPreview(preview); });
    } catch (const InputError& error) {
        previewing_.abandon();
        showProblem(QString::fromUtf8(error.what()));
    }
}

void ImportDialog::showPreview(const Preview& preview) {
    using For = ImportOption::For;
    for (const ImportOption& option : importOptions()) {
        const bool idle = purpose_ == Purpose::delay && option.key == std::string_view("period");
        form_->setRowVisible(fields_[option.key],
                             !idle &&
                                 option.use != (preview.isCapture ? For::results : For::captures));
    }
    form_->setRowVisible(join_,
                         preview.isCapture && purpose_ == Purpose::open && files_.size() > 1);
    std::vector<std::string> columns = preview.columns;
    columns.emplace_back("none");
    offer(*fields_["column"], columns);
    offer(*fields_["time-column"], columns);
    offer(*fields_["trailer"], preview.trailers);
    table_->setTable(previewTable(preview));
    notes_->setText(inImportWords(texts(preview.notes).mid(0, 6).join(' ')));
    showProblem(text(preview.problem.value_or("")));
}

void ImportDialog::showProblem(const QString& problem) {
    problem_->setMessages(problem.isEmpty()
                              ? QStringList()
                              : QStringList{inImportWords(QString(problem).replace(
                                    files_.front(), QFileInfo(files_.front()).fileName()))});
    go_->setEnabled(problem.isEmpty());
}

void ImportDialog::accept() {
    try {
        const ImportOptions typed = options();
        files_.move(earlier_->currentIndex(), 0);
        emit chosen(files_, typed, {.origin = parseOrigin(origin_->currentText().toStdString())});
        QDialog::accept();
    } catch (const InputError& error) {
        showProblem(QString::fromUtf8(error.what()));
    }
}

} // namespace takt::gui
