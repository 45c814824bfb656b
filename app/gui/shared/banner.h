#pragma once

#include <QFrame>
#include <QStringList>

class QLabel;

namespace takt::gui {

/// A tinted strip of messages that stays out of the way, and is hidden while it has none.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Tone { note, warning, error };

    /// An error can be dismissed; the others describe what is on the page.
    explicit Banner(Tone tone);

    void setMessages(QStringList messages);
    void setMessages(const std::vector<std::string>& messages);
    const QStringList& messages() const { return messages_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_;
    QLabel* label_;
    QStringList messages_;
};

} // namespace takt::gui
