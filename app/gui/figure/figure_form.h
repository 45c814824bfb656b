#pragma once

#include "core/model/run.h"

#include <QWidget>

class QFormLayout;

namespace takt::gui {

/// The options of a figure that change its look, as fields.
class FigureForm : public QWidget {
    Q_OBJECT

public:
    FigureForm(KeyValues options, bool ofSeveral);

    /// With those that it has no field for.
    const KeyValues& options() const { return options_; }

    /// With the fields' labels in place of the command line's options.
    QString inOwnWords(QString problem) const;

signals:
    void changed();

private:
    using Choices = std::vector<std::pair<QString, QString>>;

    void addRow(const QString& label, const std::string& key, QWidget* field);
    void addLine(const char* label, const std::string& key, const char* placeholder);
    /// The first is what holds without the option.
    void addChoice(const char* label, const std::string& key, const Choices& choices);
    void addSize();
    void addTitle();
    void set(const std::string& key, const std::optional<QString>& value);

    KeyValues options_;
    std::map<std::string, QString> labels_;
    QFormLayout* form_;
};

} // namespace takt::gui
