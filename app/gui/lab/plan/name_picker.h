#pragma once

#include <QWidget>

#include <optional>

class QComboBox;
class QToolButton;

namespace takt::gui {

/// Chooses among a plan's configurations, loads or streams, and adds or removes one.
class NamePicker : public QWidget {
    Q_OBJECT

public:
    /// `noun` is in lower case.
    NamePicker(const QString& noun, const QString& example);

    /// Empty for all of them.
    std::optional<std::string> chosen() const;
    void choose(const std::optional<std::string>& name);
    void setNames(const std::vector<std::string>& names);

signals:
    void picked();
    void addWanted(const std::string& name);
    void removalWanted(const std::string& name);

private:
    void askForName(const QString& example);

    QString noun_;
    QComboBox* names_;
    QToolButton* remove_;
};

} // namespace takt::gui
