#include "app/gui/lab/prompt.h"

#include "app/gui/shared/banner.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace takt::gui {

Prompt::Prompt() : words_(new Banner(Banner::Tone::note)), buttons_(new QWidget) {
    words_->setAccessibleName(tr("What next"));
    (new QHBoxLayout(buttons_))->setContentsMargins({});
    words_->layout()->addWidget(buttons_);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(words_);
    hide();
}

void Prompt::offer(const QStringList& lines, const std::vector<Answer>& answers) {
    // Later, as one of them may be what called this.
    for (QPushButton* old : buttons_->findChildren<QPushButton*>()) {
        old->hide();
        old->deleteLater();
    }
    for (const Answer& answer : answers) {
        auto* button = new QPushButton(answer.label);
        connect(button, &QPushButton::clicked, this, answer.chosen);
        buttons_->layout()->addWidget(button);
    }
    words_->setMessages(lines);
    setVisible(!lines.isEmpty());
}

} // namespace takt::gui
