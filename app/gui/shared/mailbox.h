#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <mutex>

namespace takt::gui {

/// Takes work from any thread to the GUI thread, in order. What is undelivered ends with it.
/// It has a lock of its own, as ThreadSanitizer cannot see those inside Qt.
class Mailbox : public QObject {
    Q_OBJECT

public:
    Mailbox();

    void post(std::function<void()> delivery);

signals:
    void posted();

private:
    void deliverOne();

    std::mutex mutex_;
    std::deque<std::function<void()>> waiting_;
};

} // namespace takt::gui
