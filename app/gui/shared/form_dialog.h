#pragma once

#include <QDialog>

#include <functional>

class QFormLayout;

namespace takt::gui {

class Banner;

/// A few rows to fill in. It deletes itself when closed.
class FormDialog : public QDialog {
public:
    FormDialog(QWidget* parent, const QString& title);

    /// The label is also the field's accessible name.
    void addRow(const QString& label, QWidget* field);
    void addRow(QWidget* wide);
    void showProblem(const QString& problem);
    /// Returns at once. If `accepted` throws InputError, the dialog shows it and stays open.
    void ask(const QString& verb, std::function<void()> accepted);

private:
    QFormLayout* form_;
    Banner* problem_;
};

struct Answer {
    QString label;
    std::function<void()> chosen;
};

/// Asks in plain text, with Cancel beside the answers, and returns at once.
void askQuestion(QWidget* parent, const QString& question, const std::vector<Answer>& answers);

} // namespace takt::gui
