#include "app/gui/task_bar.h"

#include "app/gui/shared/labels.h"

#include <QCoreApplication>
#include <QHBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace takt::gui {
namespace {

constexpr int patienceMs = 200;

} // namespace

TaskBar::TaskBar() : description_(plainLabel()), bar_(new QProgressBar) {
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setShortcut(QKeySequence::Cancel);
    bar_->setAccessibleName(tr("Progress"));
    bar_->setFixedWidth(220);
    description_->setMaximumWidth(500);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(description_);
    layout->addWidget(bar_);
    layout->addWidget(cancel);
    hide();
    patience_.setSingleShot(true);
    patience_.callOnTimeout(this, [this] { setVisible(job_.busy()); });

    connect(cancel, &QPushButton::clicked, this, [this] {
        waiting_.clear();
        job_.cancel();
    });
    connect(&job_, &LatestJob::cancelled, this, &TaskBar::cancelled);
    connect(&job_, &LatestJob::progressed, bar_, &QProgressBar::setValue);
    connect(&job_, &LatestJob::failed, this, &TaskBar::failed);
    connect(&job_, &LatestJob::ended, this, &TaskBar::startNext);
}

void TaskBar::add(const QString& description, Task task) {
    waiting_.emplace_back(description, std::move(task));
    startNext();
}

void TaskBar::finish() {
    while (job_.busy()) {
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents |
                                        QEventLoop::WaitForMoreEvents);
    }
}

void TaskBar::startNext() {
    if (job_.busy()) {
        return;
    }
    if (waiting_.empty()) {
        hide();
        return;
    }
    auto [description, task] = std::move(waiting_.front());
    waiting_.pop_front();
    description_->setText(
        description + (waiting_.empty() ? QString() : tr(", %1 more to go").arg(waiting_.size())));
    bar_->setValue(0);
    if (!patience_.isActive()) {
        patience_.start(patienceMs);
    }
    job_.start(std::move(task), [](const std::function<void()>& then) { then(); });
}

} // namespace takt::gui
