#pragma once

#include "core/model/run.h"

#include <QScrollArea>
#include <QTimer>

class QPlainTextEdit;
class QPushButton;

namespace takt::gui {

class Banner;
class FactView;

/// Beside a run: how far it can be trusted, and its tags and notes, which are saved as they are
/// typed.
class RunCard : public QScrollArea {
    Q_OBJECT

public:
    /// The banners come first.
    explicit RunCard(std::initializer_list<Banner*> banners);

    /// The run need have no measurement.
    void showRun(const Picked& picked);
    /// Saves what was typed, if anything was.
    void save(bool withTags);

    QSize sizeHint() const override { return {250, 400}; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    std::optional<RunId> id_;
    KeyValues shownTags_;
    FactView* trust_;
    QPlainTextEdit* tags_;
    QPlainTextEdit* notes_;
    Banner* problem_;
    QWidget* tagBox_;
    QWidget* noteBox_;
    QPushButton* addLabels_;
    QTimer typing_;
};

} // namespace takt::gui
