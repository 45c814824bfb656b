#pragma once

#include "core/workbench/workbench.h"

#include <QTextBrowser>

namespace takt::gui {

/// "1 failure, 2 warnings, 7 ok"
QString countFindings(const std::vector<lab::Finding>& findings);

/// The doctor's findings, failures first, as text that can be copied.
class FindingsView : public QTextBrowser {
public:
    FindingsView();

    void setFindings(std::vector<lab::Finding> findings);

protected:
    void changeEvent(QEvent* event) override;

private:
    std::vector<lab::Finding> findings_;
};

} // namespace takt::gui
