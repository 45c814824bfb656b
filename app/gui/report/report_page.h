#pragma once

#include "app/gui/shared/latest_job.h"
#include "app/report/output.h"

#include <QImage>
#include <QTimer>
#include <QWidget>

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTextBrowser;

namespace takt::gui {

class BaselineBox;
class SavedFigures;

/// A report of the ticked runs, as it will be written.
class ReportPage : public QWidget {
    Q_OBJECT

public:
    ReportPage();

    /// The report is made only once the page is shown.
    void setRuns(std::vector<Picked> runs);
    void setBaseline(std::optional<RunId> run);
    void refresh();
    void offerExport();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeSections();
    void noteWords();
    void setLogo(const QString& path);
    void chooseLogo();
    void make();
    void drawNextFigure();
    Report worded() const;
    void preview();
    void showMessage(const QString& message);

    std::vector<Picked> runs_;
    /// Where the user's words and logo are remembered, for each workspace.
    QString wordsKey_;
    bool stale_ = true;
    std::optional<DrawnReport> drawn_;
    std::vector<QImage> pictures_;
    QLineEdit* title_;
    QPlainTextEdit* introduction_;
    BaselineBox* baseline_;
    QPushButton* save_;
    SavedFigures* figures_;
    QTextBrowser* preview_;
    QLineEdit* author_;
    QPushButton* logo_;
    QCheckBox* payloads_;
    QString logoPath_;
    QImage logoImage_;
    std::map<ReportSection, QCheckBox*> sections_;
    QTimer drawing_;
    QTimer typing_;
    LatestJob making_;
};

} // namespace takt::gui
