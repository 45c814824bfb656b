#include "app/gui/run/verdict_bar.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"
#include "core/measure/verdict/verdict_words.h"
#include "core/model/stops.h"
#include "core/model/text.h"
#include "core/tables/spike_words.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>

namespace takt::gui {

VerdictBar::VerdictBar(QWidget* button)
    : word_(plainLabel({}, 1.25, QFont::Bold)), shownReason_(plainLabel()) {
    word_->setAccessibleName(tr("Run's verdict"));
    shownReason_->setAccessibleName(tr("Reason for the verdict"));
    shownReason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    shownReason_->setWordWrap(true);
    shownReason_->setFixedHeight(2 * fontMetrics().lineSpacing());
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(13, 1, 5, 1);
    layout->setSpacing(12);
    layout->addWidget(word_);
    layout->addWidget(shownReason_, 1);
    layout->addWidget(button);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void VerdictBar::showRun(const Picked& picked) {
    const Run& run = picked.run;
    const std::optional<Verdict> verdict = verdictOf(run);
    result_ = verdict ? std::optional(verdict->result) : std::nullopt;
    word_->setText(verdict ? text(capitalised(std::string(resultKey(verdict->result))))
                           : tr("No verdict"));
    QStringList reasons = verdict ? texts(verdict->reasons()) : QStringList();
    if (run.spikes) {
        reasons << text(censusWords(*run.spikes));
    }
    if (reasons.isEmpty()) {
        reasons << (run.state == RunState::running ? tr("The run is still being made.")
                                                   : tr("It has no limits to be judged by."));
    }
    if (const auto warnings = std::ssize(noticesAbout(picked)); warnings > 0) {
        reasons << tr("See its %1 on the right.").arg(text(formatCount(warnings, "warning")));
    }
    reason_ = inWindowWords(reasons.join(' '));
    setToolTip(plainToolTip(inWindowWords(reasons.join('\n'))));
    layout()->activate();
    fitReason();
    update();
}

void VerdictBar::fitReason() {
    // Two lines, less what wrapping may leave unused.
    shownReason_->setText(fontMetrics().elidedText(reason_, Qt::ElideRight,
                                                   std::max(2 * shownReason_->width() - 110, 50)));
}

void VerdictBar::resizeEvent(QResizeEvent*) {
    fitReason();
}

void VerdictBar::paintEvent(QPaintEvent*) {
    using Result = Verdict::Result;
    QColor tint(!result_                  ? 0x888D94
                : result_ == Result::pass ? 0x009E73
                : result_ == Result::fail ? 0xD53C28
                                          : 0xE69F00);
    QPainter painter(this);
    painter.fillRect(0, 0, 5, height(), tint);
    tint.setAlpha(result_ ? 60 : 30);
    painter.fillRect(rect(), tint);
}

} // namespace takt::gui
