#include "app/gui/run/run_card.h"

#include "app/gui/run/fact_view.h"
#include "app/gui/runs/tag_text.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_context.h"
#include "core/measure/verdict/trust.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace takt::gui {
namespace {

constexpr int typingMs = 1000;

} // namespace

RunCard::RunCard(std::initializer_list<Banner*> banners)
    : trust_(new FactView(FactView::Style::card)), tags_(new QPlainTextEdit),
      notes_(new QPlainTextEdit), problem_(new Banner(Banner::Tone::warning)), tagBox_(new QWidget),
      noteBox_(new QWidget), addLabels_(new QPushButton(tr("Add tags or &notes"))) {
    setAccessibleName(tr("Can I trust it?"));
    setWidget(new QWidget);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(200);
    problem_->setAccessibleName(tr("Problem with the tags"));
    tags_->setAccessibleName(tr("Run's tags"));
    tags_->setPlaceholderText(tr("One KEY=VALUE on each line"));
    tags_->setLineWrapMode(QPlainTextEdit::NoWrap);
    notes_->setAccessibleName(tr("Run's notes"));
    notes_->setPlaceholderText(tr("What you changed, or saw"));
    for (QPlainTextEdit* field : {tags_, notes_}) {
        field->setTabChangesFocus(true);
        // With its height ignored too, the card would find the room for it by cutting the facts.
        field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        field->setFixedHeight(72);
        field->installEventFilter(this);
    }
    auto* layout = new QVBoxLayout(widget());
    layout->setContentsMargins(6, 14, 10, 8);
    layout->addWidget(plainLabel(accessibleName(), 1.1, QFont::DemiBold));
    for (Banner* banner : banners) {
        layout->addWidget(banner);
    }
    layout->addWidget(trust_);
    layout->addSpacing(8);
    for (const auto& [box, label, field] :
         {std::tuple(tagBox_, tr("Ta&gs"), tags_), {noteBox_, tr("N&otes"), notes_}}) {
        auto* rows = new QVBoxLayout(box);
        rows->setContentsMargins({});
        rows->addWidget(buddyLabel(label, field));
        rows->addWidget(field);
        layout->addWidget(box);
    }
    tagBox_->layout()->addWidget(problem_);
    layout->addWidget(addLabels_, 0, Qt::AlignLeft);
    connect(addLabels_, &QPushButton::clicked, this, [this] {
        QPlainTextEdit* first = tagBox_->isHidden() ? tags_ : notes_;
        tagBox_->show();
        noteBox_->show();
        first->setFocus();
        addLabels_->hide();
    });
    layout->addStretch();

    // Not the tags, of which a half-typed one would be stored.
    typing_.setSingleShot(true);
    typing_.callOnTimeout(this, [this] { save(false); });
    connect(notes_, &QPlainTextEdit::textChanged, this, [this] {
        // Not from the last key, or steady typing would never be saved.
        if (!typing_.isActive()) {
            typing_.start(typingMs);
        }
    });
}

void RunCard::showRun(const Picked& picked) {
    const Run& run = picked.run;
    std::vector<Fact> facts = run.measurements.empty()
                                  ? std::vector<Fact>{{"Statistics", "none to judge"}}
                                  : trustFacts(picked);
    // It is long, and the page starts with it.
    std::ranges::stable_partition(facts, std::not_fn(&Fact::isVerdict));
    trust_->setFacts(facts);
    const bool other = id_ != run.id;
    if (other) {
        save(true);
        problem_->setMessages(QStringList());
    }
    id_ = run.id;
    // A box that is open stays so, as it may be in use.
    tagBox_->setVisible(!run.tags.empty() || (!other && !tagBox_->isHidden()));
    noteBox_->setVisible(!run.notes.empty() || (!other && !noteBox_->isHidden()));
    addLabels_->setVisible(tagBox_->isHidden() || noteBox_->isHidden());
    if (other || (!tags_->document()->isModified() && run.tags != shownTags_)) {
        tags_->setPlainText(tagText(shownTags_ = run.tags));
    }
    if (other || (!notes_->document()->isModified() && !notes_->hasFocus())) {
        notes_->setPlainText(text(run.notes));
    }
}

void RunCard::save(bool withTags) {
    if (notes_->document()->isModified()) {
        notes_->document()->setModified(false);
        WindowContext::of(*this).relabel({id_.value()},
                                         {.notes = notes_->toPlainText().toStdString()});
    }
    if (!withTags || !tags_->document()->isModified()) {
        return;
    }
    try {
        const Relabelling change = tagChange(shownTags_, tags_->toPlainText());
        shownTags_ = change.tags;
        tags_->document()->setModified(false);
        problem_->setMessages(QStringList());
        WindowContext::of(*this).relabel({id_.value()}, change);
    } catch (const InputError& error) {
        const QString message = tr("Not saved: %1").arg(QString::fromUtf8(error.what()));
        problem_->setMessages(QStringList{message});
        // The click that ended the typing may be about to show another run.
        WindowContext::of(*this).say(message);
        WindowContext::of(*this).relabel({id_.value()}, {.tags = soundTags(tags_->toPlainText())});
    }
}

bool RunCard::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusOut && (watched == tags_ || watched == notes_)) {
        save(true);
    }
    return QScrollArea::eventFilter(watched, event);
}

} // namespace takt::gui
