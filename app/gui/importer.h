#pragma once

#include "app/gui/shared/latest_job.h"
#include "core/workbench/workbench.h"

#include <QWidget>

#include <deque>

class QLabel;
class QProgressBar;

namespace takt::gui {

/// Imports files one after another, and shows its progress and Cancel while it does.
/// A file that cannot be read does not hold up the others.
class Importer : public QWidget {
    Q_OBJECT

public:
    explicit Importer(Workbench workbench);

    void import(const QStringList& files, const ImportOptions& options, const Labels& labels);
    void loadExample();

signals:
    void imported(const std::vector<takt::Run>& runs);
    void exampleLoaded(const std::vector<takt::Run>& runs);
    void failed(const QString& message);
    void cancelled();

private:
    struct Task {
        QString description;
        std::function<std::vector<Run>(const Progress&)> work;
        void (Importer::*announce)(const std::vector<Run>&);
    };

    void startNext();

    Workbench workbench_;
    QLabel* description_;
    QProgressBar* bar_;
    std::deque<Task> waiting_;
    LatestJob job_;
};

} // namespace takt::gui
