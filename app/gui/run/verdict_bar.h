#pragma once

#include "core/measure/verdict/verdict.h"

#include <QWidget>

class QLabel;

namespace takt::gui {

/// A run's verdict and its reasons, in a height that never changes.
class VerdictBar : public QWidget {
    Q_OBJECT

public:
    /// `button` stands at its end.
    explicit VerdictBar(QWidget* button);

    void showRun(const Picked& picked);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitReason();

    std::optional<Verdict::Result> result_;
    QString reason_;
    QLabel* word_;
    QLabel* shownReason_;
};

} // namespace takt::gui
