#pragma once

#include "app/figures/figure.h"
#include "app/gui/shared/latest_job.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QLineEdit;

namespace takt::gui {

class Banner;
class FigureForm;

/// Dresses a figure for print, with a preview. Then writes it, copies it or keeps it in the
/// workspace. It deletes itself when closed.
class FigureDialog : public QDialog {
    Q_OBJECT

public:
    /// Opens at once.
    FigureDialog(QWidget* parent, std::vector<Picked> runs, const KeyValues& options,
                 const QString& name);

    /// As previewed. Null while it is being made, or cannot be.
    const Figure* figure() const { return figure_ ? &*figure_ : nullptr; }

signals:
    void readyChanged(bool ready);

private:
    QLayout* makeButtons();
    void remake();
    void preview(Figure figure);
    void refuse(const QString& problem);
    void attempt(const std::function<void()>& work);
    void exportTo(const QString& path);
    void keep();

    std::vector<Picked> runs_;
    std::optional<std::vector<Series>> series_;
    std::optional<Figure> figure_;
    FigureForm* form_;
    QLabel* preview_;
    QLabel* status_;
    QLineEdit* name_;
    Banner* problem_;
    QTimer typing_;
    LatestJob loading_;
    LatestJob making_;
};

} // namespace takt::gui
