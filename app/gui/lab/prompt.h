#pragma once

#include "app/gui/shared/form_dialog.h"

#include <QWidget>

namespace takt::gui {

/// What has just happened, with buttons for what to do next. Unlike a dialog it holds nothing up.
class Prompt : public QWidget {
public:
    Prompt();

    /// It is hidden while it has no lines.
    void offer(const QStringList& lines, const std::vector<Answer>& answers = {});

private:
    Banner* words_;
    QWidget* buttons_;
};

} // namespace takt::gui
