#pragma once

#include <QWidget>

#include <functional>

class QLabel;
class QMenu;
class QTabWidget;
class QToolButton;

namespace takt::gui {

class Banner;
class DeviceList;
class PlanDocument;
class PlanForm;

/// The open plan as a form and as text, with its error, and its files. It runs nothing.
class PlanEditor : public QWidget {
    Q_OBJECT

public:
    PlanEditor();

    PlanDocument& document() const { return *document_; }
    DeviceList& devices() const { return *devices_; }
    /// New, Open, the shipped plans, Save and Save as.
    QList<QAction*> fileActions() const;

    /// A field that was emptied changes the plan only once it is left, which a shortcut does not
    /// do.
    void finishTyping();
    void open(const QString& path, const std::function<void()>& then = {});
    /// Calls `then` once the edits are saved or given up, and never if the user cancels.
    void askBeforeLosingEdits(const std::function<void()>& then);
    /// False if `work` threw, which `failed` then tells.
    bool attempt(const std::function<void()>& work);

signals:
    void failed(const QString& message);

private:
    void makeMenu();
    void askAndOpen();
    void save(bool askForName, const std::function<void()>& then);
    void refresh();

    PlanDocument* document_;
    DeviceList* devices_;
    QMenu* menu_;
    QLabel* title_;
    Banner* error_;
    PlanForm* form_;
    QTabWidget* views_;
    QToolButton* goToError_;
};

} // namespace takt::gui
