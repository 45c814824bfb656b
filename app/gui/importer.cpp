#include "app/gui/importer.h"

#include "app/gui/shared/labels.h"

#include <QFileInfo>
#include <QHBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace takt::gui {

Importer::Importer(Workbench workbench)
    : workbench_(std::move(workbench)), description_(plainLabel()), bar_(new QProgressBar) {
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setShortcut(QKeySequence::Cancel);
    bar_->setAccessibleName(tr("Import progress"));
    bar_->setFixedWidth(220);
    description_->setMaximumWidth(500);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(description_);
    layout->addWidget(bar_);
    layout->addWidget(cancel);
    hide();

    connect(cancel, &QPushButton::clicked, this, [this] {
        waiting_.clear();
        job_.cancel();
    });
    connect(&job_, &LatestJob::cancelled, this, &Importer::cancelled);
    connect(&job_, &LatestJob::progressed, bar_, &QProgressBar::setValue);
    connect(&job_, &LatestJob::failed, this, &Importer::failed);
    connect(&job_, &LatestJob::ended, this, &Importer::startNext);
}

void Importer::import(const QStringList& files, const ImportOptions& options,
                      const Labels& labels) {
    for (const QString& file : files) {
        const auto work = [workbench = workbench_, path = file.toStdString(), options,
                           labels](const Progress& progress) {
            return workbench.import({&path, 1}, options, labels, progress);
        };
        waiting_.push_back(
            {tr("Reading %1").arg(QFileInfo(file).fileName()), work, &Importer::imported});
    }
    startNext();
}

void Importer::loadExample() {
    const auto work = [workbench = workbench_](const Progress& progress) {
        return workbench.example(progress);
    };
    waiting_.push_back({tr("Reading the example"), work, &Importer::exampleLoaded});
    startNext();
}

void Importer::startNext() {
    if (job_.busy()) {
        return;
    }
    setVisible(!waiting_.empty());
    if (waiting_.empty()) {
        return;
    }
    const Task task = std::move(waiting_.front());
    waiting_.pop_front();
    description_->setText(task.description + (waiting_.empty()
                                                  ? QString()
                                                  : tr(", %1 more to go").arg(waiting_.size())));
    bar_->setValue(0);
    job_.start(task.work, [this, announce = task.announce](const std::vector<Run>& runs) {
        emit(this->*announce)(runs);
    });
}

} // namespace takt::gui
