#include "app/gui/shared/mailbox.h"

namespace takt::gui {

Mailbox::Mailbox() {
    connect(this, &Mailbox::posted, this, &Mailbox::deliverOne, Qt::QueuedConnection);
}

void Mailbox::post(std::function<void()> delivery) {
    {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(std::move(delivery));
    }
    emit posted();
}

void Mailbox::deliverOne() {
    std::unique_lock lock(mutex_);
    const std::function<void()> delivery = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    delivery();
}

} // namespace takt::gui
