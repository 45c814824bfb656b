#include "app/gui/shared/banner.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QToolButton>

#include <array>

namespace takt::gui {
namespace {

constexpr qsizetype mostLines = 4;

} // namespace

Banner::Banner(Tone tone) : tone_(tone), label_(plainLabel()) {
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(11, 5, 8, 5);
    layout->addWidget(label_, 1);
    if (tone == Tone::error) {
        auto* dismiss = new QToolButton;
        dismiss->setText(tr("Dismiss"));
        connect(dismiss, &QToolButton::clicked, this, [this] { setMessages(QStringList()); });
        layout->addWidget(dismiss, 0, Qt::AlignTop);
    }
    hide();
}

void Banner::paintEvent(QPaintEvent*) {
    constexpr std::array<QRgb, 3> tints{0x0072B2, 0xE69F00, 0xD53C28};
    QColor tint(tints.at(static_cast<std::size_t>(tone_)));
    QPainter painter(this);
    // It may float above a page.
    if (tone_ == Tone::error) {
        painter.fillRect(rect(), palette().base());
    }
    painter.fillRect(0, 0, 3, height(), tint);
    // Translucent, so that the same tints suit a light and a dark window.
    tint.setAlpha(36);
    painter.fillRect(rect(), tint);
}

void Banner::setMessages(QStringList messages) {
    std::ranges::transform(messages, messages.begin(), inWindowWords);
    messages_ = messages;
    QStringList lines = messages_;
    if (lines.size() > mostLines) {
        lines = messages_.first(mostLines - 1);
        lines << tr("And %1 more: point here to read them.").arg(messages.size() - lines.size());
    }
    label_->setText(lines.size() > 1 ? "• " + lines.join("\n• ") : lines.value(0));
    setToolTip(messages.size() > mostLines ? plainToolTip(messages.join('\n')) : QString());
    setVisible(!messages.isEmpty());
}

void Banner::setMessages(const std::vector<std::string>& messages) {
    QStringList lines;
    for (const std::string& message : messages) {
        if (!message.empty()) {
            lines << text(message);
        }
    }
    setMessages(lines);
}

} // namespace takt::gui
