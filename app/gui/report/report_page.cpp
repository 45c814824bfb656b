#include "app/gui/report/report_page.h"

#include "app/figures/drawing/export.h"
#include "app/figures/palette.h"
#include "app/gui/preferences.h"
#include "app/gui/report/saved_figures.h"
#include "app/gui/shared/baseline_box.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/save_dialog.h"
#include "app/gui/shared/window_context.h"
#include "app/gui/shared/window_words.h"
#include "core/workbench/output/extract.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QTextBrowser>

namespace takt::gui {
namespace {

constexpr int typingMs = 400;
// Laying out hundreds of tables would hold up the window.
constexpr std::size_t mostBlocksPreviewed = 60;

} // namespace

ReportPage::ReportPage()
    : title_(new QLineEdit), introduction_(new QPlainTextEdit), baseline_(new BaselineBox),
      save_(new QPushButton(tr("Save &report…"))), figures_(new SavedFigures),
      preview_(new QTextBrowser), author_(new QLineEdit), logo_(new QPushButton),
      payloads_(new QCheckBox(tr("With the frames' &payloads"))) {
    author_->setAccessibleName(tr("Author"));
    payloads_->setToolTip(tr("The bytes of the frames around an observed program's worst cycle"));
    title_->setAccessibleName(tr("Report's title"));
    title_->setPlaceholderText(tr("What was measured"));
    introduction_->setAccessibleName(tr("Introduction"));
    introduction_->setPlaceholderText(tr("Your own words, before the results"));
    introduction_->setTabChangesFocus(true);
    save_->setToolTip(tr("As PDF, or as one HTML file"));
    preview_->setAccessibleName(tr("Report"));
    preview_->setOpenLinks(false);
    preview_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // It is paper, in a dark window too.
    QPalette paper;
    paper.setColor(QPalette::Base, Qt::white);
    paper.setColor(QPalette::Text, Theme().ink);
    preview_->setPalette(paper);

    auto* side = new QWidget;
    side->setFixedWidth(fontMetrics().averageCharWidth() * 38);
    auto* form = new QVBoxLayout(side);
    form->setContentsMargins({});
    form->setSpacing(4);
    form->addWidget(save_);
    form->addWidget(buddyLabel(tr("&Title"), title_));
    form->addWidget(title_);
    form->addWidget(buddyLabel(tr("A&uthor"), author_));
    form->addWidget(author_);
    form->addWidget(logo_);
    form->addWidget(buddyLabel(tr("&Introduction"), introduction_));
    form->addWidget(introduction_, 1);
    form->addLayout(makeSections());
    form->addWidget(payloads_);
    form->addWidget(baseline_);
    form->addSpacing(8);
    form->addWidget(figures_, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 8, 12, 4);
    layout->setSpacing(12);
    layout->addWidget(preview_, 1);
    layout->addWidget(side);

    drawing_.callOnTimeout(this, &ReportPage::drawNextFigure);
    typing_.setSingleShot(true);
    typing_.callOnTimeout(this, &ReportPage::preview);
    connect(title_, &QLineEdit::textChanged, this, &ReportPage::noteWords);
    connect(author_, &QLineEdit::textChanged, this, &ReportPage::noteWords);
    connect(introduction_, &QPlainTextEdit::textChanged, this, &ReportPage::noteWords);
    connect(logo_, &QPushButton::clicked, this, &ReportPage::chooseLogo);
    connect(payloads_, &QCheckBox::clicked, this, &ReportPage::refresh);
    setLogo({});
    connect(baseline_, &QComboBox::activated, this, &ReportPage::refresh);
    connect(save_, &QPushButton::clicked, this, &ReportPage::offerExport);
    connect(&making_, &LatestJob::failed, this, &ReportPage::showMessage);
    connect(&making_, &LatestJob::progressed, this,
            [this](int percent) { showMessage(tr("Making the report… %1 %").arg(percent)); });
    setRuns({});
}

QLayout* ReportPage::makeSections() {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(1);
    for (const SectionWords& each : reportSections()) {
        const auto place = static_cast<int>(sections_.size());
        QCheckBox* box = sections_[each.section] = new QCheckBox(tr(each.title));
        box->setChecked(true);
        connect(box, &QCheckBox::clicked, this, &ReportPage::refresh);
        grid->addWidget(box, place / 2, place % 2);
    }
    return grid;
}

void ReportPage::noteWords() {
    typing_.start(typingMs);
    if (!wordsKey_.isEmpty()) {
        QSettings().setValue(wordsKey_, QStringList{title_->text(), introduction_->toPlainText(),
                                                    author_->text(), logoPath_});
    }
}

void ReportPage::setLogo(const QString& path) {
    logoPath_.clear();
    logoImage_ = {};
    try {
        logoImage_ = path.isEmpty() ? QImage() : readLogo(path.toStdString());
        logoPath_ = path;
    } catch (const InputError& error) {
        WindowContext::of(*this).report(QString::fromUtf8(error.what()));
    }
    logo_->setText(logoPath_.isEmpty() ? tr("Add a logo…") : tr("Remove the logo"));
    noteWords();
}

void ReportPage::chooseLogo() {
    if (!logoPath_.isEmpty()) {
        setLogo({});
        return;
    }
    auto* dialog =
        new QFileDialog(this, tr("Choose a logo"), {}, tr("Pictures (*.png *.jpg *.jpeg *.svg)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &ReportPage::setLogo);
    dialog->open();
}

void ReportPage::setRuns(std::vector<Picked> runs) {
    runs_ = std::move(runs);
    baseline_->setRuns(runs_);
    payloads_->setVisible(
        std::ranges::any_of(runs_, [](const Picked& each) { return hasPayloads(each.run); }));
    refresh();
}

void ReportPage::setBaseline(std::optional<RunId> run) {
    baseline_->choose(run);
    refresh();
}

void ReportPage::refresh() {
    making_.abandon();
    showMessage(runs_.empty() ? tr("Tick runs in the list to make a report of them: results, "
                                   "figures, set-up, method and caveats.")
                              : tr("Making the report…"));
    stale_ = true;
    if (isVisible()) {
        make();
    }
}

void ReportPage::showEvent(QShowEvent*) {
    stale_ ? make() : figures_->refresh();
}

void ReportPage::showMessage(const QString& message) {
    drawing_.stop();
    drawn_.reset();
    pictures_.clear();
    save_->setEnabled(false);
    preview_->setHtml("<p align=center style='margin-top: 120px; color: #5b6067'>" +
                      message.toHtmlEscaped());
}

void ReportPage::make() {
    stale_ = false;
    figures_->refresh();
    if (const QString key = workspaceKey("report", WindowContext::of(*this).workbench().path());
        key != wordsKey_) {
        const QStringList words = QSettings().value(key).toStringList();
        wordsKey_ = key;
        title_->setText(words.value(0));
        introduction_->setPlainText(words.value(1));
        author_->setText(words.value(2));
        setLogo(words.value(3));
    }
    if (runs_.empty()) {
        return;
    }
    ReportRequest request{.baseline = baseline_->position(),
                          .payloads = payloads_->isChecked() && !payloads_->isHidden()};
    for (const auto& [section, box] : sections_) {
        if (!box->isChecked()) {
            request.leftOut.insert(section);
        }
    }
    making_.start(
        [workbench = WindowContext::of(*this).workbench(), runs = runs_, request](
            const Progress& progress) { return makeReport(workbench, runs, request, progress); },
        [this](Report report) {
            report.reword(
                [](const std::string& each) { return inMenuWords(text(each)).toStdString(); });
            drawn_ = DrawnReport{std::move(report)};
            drawing_.start(0);
        });
}

void ReportPage::drawNextFigure() {
    try {
        if (drawn_->drawNext()) {
            pictures_.push_back(
                figureImage(drawn_->report.figures[pictures_.size()], 104 * devicePixelRatioF()));
            return;
        }
        drawing_.stop();
        save_->setEnabled(true);
        preview();
    } catch (const InputError& error) {
        showMessage(QString::fromUtf8(error.what()));
    }
}

Report ReportPage::worded() const {
    Report report = drawn_->report;
    report.front = {title_->text().toStdString(), author_->text().toStdString(),
                    introduction_->toPlainText().toStdString(), logoImage_};
    return report;
}

void ReportPage::preview() {
    if (!save_->isEnabled()) {
        return;
    }
    Report report = worded();
    if (report.blocks.size() > mostBlocksPreviewed) {
        report.blocks.resize(mostBlocksPreviewed);
        report.blocks.emplace_back(Report::Heading{"The preview ends here. The file goes on."});
    }
    const int scrolled = preview_->verticalScrollBar()->value();
    preview_->document()->setDocumentMargin(24);
    preview_->setHtml(reportHtml(report, [this](std::size_t index) {
        const QString name = QString::number(index);
        preview_->document()->addResource(QTextDocument::ImageResource, name, pictures_.at(index));
        return QString(R"(<img src="%1" width="%2">)")
            .arg(name)
            .arg(qRound(pictures_[index].width() / devicePixelRatioF()));
    }));
    preview_->verticalScrollBar()->setValue(scrolled);
}

void ReportPage::offerExport() {
    if (!save_->isEnabled()) {
        return;
    }
    WindowContext& context = WindowContext::of(*this);
    const DrawnReport drawn{worded(), drawn_->figures};
    askWhereToSave(this, tr("Save the report"), text(drawn.report.title()),
                   {"PDF (*.pdf)", "HTML (*.html)"}, [&context, drawn](const QString& path) {
                       context.perform(tr("Writing the report"), [&context, drawn,
                                                                  path](const Progress& progress) {
                           writeReport(drawn, path.toStdString(), progress);
                           return [&context, path] { context.say(tr("Wrote %1").arg(path)); };
                       });
                   });
}

} // namespace takt::gui
