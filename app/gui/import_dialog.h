#pragma once

#include "core/workbench/workbench.h"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace takt::gui {

class Banner;

/// Asks how to read some files. It stays open, with the reason, until what was typed is valid.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    explicit ImportDialog(QWidget* parent);

    void accept() override;

signals:
    void chosen(const takt::ImportOptions& options, const takt::Labels& labels);

private:
    QLineEdit* filter_;
    QLineEdit* period_;
    QComboBox* origin_;
    Banner* problem_;
};

} // namespace takt::gui
