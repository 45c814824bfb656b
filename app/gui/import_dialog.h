#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;

namespace takt::gui {

class Banner;
class TableView;

/// Asks how to read some files, and previews the first as the answers would read it. It stays open,
/// with the reason, until they are valid. It deletes itself when closed.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    enum class Purpose { open, delay };

    ImportDialog(QWidget* parent, QStringList files, Purpose purpose);

    void accept() override;

signals:
    /// For a delay, the earlier file is the first.
    void chosen(const QStringList& files, const takt::ImportOptions& options,
                const takt::Labels& labels);

private:
    void addField(const ImportOption& option);
    /// Throws InputError.
    ImportOptions options() const;
    void refresh();
    void showPreview(const Preview& preview);
    void showProblem(const QString& problem);

    QStringList files_;
    Purpose purpose_;
    QFormLayout* form_;
    QComboBox* earlier_;
    QComboBox* origin_;
    QCheckBox* join_;
    QCheckBox* sameClock_;
    /// By the option's key.
    std::map<std::string, QComboBox*> fields_;
    TableView* table_;
    QLabel* notes_;
    Banner* problem_;
    QPushButton* go_ = nullptr;
    QTimer* typing_;
    LatestJob previewing_;
};

} // namespace takt::gui
