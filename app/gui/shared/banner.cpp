#include "app/gui/shared/banner.h"

#include "app/gui/shared/labels.h"

#include <QHBoxLayout>
#include <QToolButton>

#include <array>

namespace takt::gui {
namespace {

constexpr qsizetype mostLines = 4;

} // namespace

Banner::Banner(Tone tone) : label_(plainLabel()) {
    // Translucent, so that the same tints suit a light and a dark window.
    constexpr std::array tints{"0, 114, 178", "230, 159, 0", "213, 60, 40"};
    setStyleSheet(QString("takt--gui--Banner { background: rgba(%1, 36); "
                          "border-left: 3px solid rgb(%1); }")
                      .arg(tints.at(static_cast<std::size_t>(tone))));
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 5, 8, 5);
    layout->addWidget(label_, 1);
    if (tone == Tone::error) {
        auto* dismiss = new QToolButton;
        dismiss->setText(tr("Dismiss"));
        connect(dismiss, &QToolButton::clicked, this, [this] { setMessages(QStringList()); });
        layout->addWidget(dismiss, 0, Qt::AlignTop);
    }
    hide();
}

void Banner::setMessages(const QStringList& messages) {
    messages_ = messages;
    QStringList lines = messages;
    if (lines.size() > mostLines) {
        lines = messages.first(mostLines - 1);
        lines << tr("And %1 more: point here to read them.").arg(messages.size() - lines.size());
    }
    label_->setText(lines.join('\n'));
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
