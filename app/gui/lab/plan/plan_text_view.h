#pragma once

#include <QPlainTextEdit>

namespace takt::gui {

class PlanDocument;

/// The plan's TOML, with numbered lines and the line of its error tinted.
class PlanTextView : public QPlainTextEdit {
public:
    explicit PlanTextView(PlanDocument& document);

protected:
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    /// A dropped file is for the window to open.
    bool canInsertFromMimeData(const QMimeData* source) const override;

private:
    void markError(int line);
    void paintNumbers();

    QWidget* numbers_;
};

} // namespace takt::gui
