#include "app/gui/compare/switch_panel.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/table_view.h"
#include "core/model/error.h"
#include "core/tables/comparison.h"
#include "core/tables/switch_cost.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace takt::gui {

SwitchPanel::SwitchPanel()
    : with_(new QComboBox), rate_(new QLineEdit),
      vlan_(new QCheckBox(tr("The frames had a VLAN tag"))),
      view_(new TableView(tr("Cost of the switch"))), words_(plainLabel()) {
    with_->setAccessibleName(tr("Run with the switch"));
    with_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    rate_->setAccessibleName(tr("Link rate"));
    rate_->setPlaceholderText(tr("From the set-up, or such as 100Mbit"));
    vlan_->setToolTip(tr("Needed only if the set-up does not show the tag."));
    words_->setAccessibleName(tr("How the cost was computed"));
    words_->setWordWrap(true);
    words_->setAlignment(Qt::AlignTop);
    words_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    view_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    auto* form = new QFormLayout;
    form->addRow(tr("With the switch"), with_);
    form->addRow(tr("Link rate"), rate_);
    form->addRow(QString(), vlan_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 0, 0, 0);
    layout->addLayout(form);
    layout->addWidget(view_);
    layout->addWidget(words_, 1);

    connect(with_, &QComboBox::activated, this, &SwitchPanel::refresh);
    connect(rate_, &QLineEdit::textChanged, this, &SwitchPanel::refresh);
    connect(vlan_, &QCheckBox::toggled, this, &SwitchPanel::refresh);
}

void SwitchPanel::setRuns(std::vector<Picked> runs) {
    runs_ = std::move(runs);
    with_->clear();
    with_->setEnabled(runs_.size() == 2);
    if (runs_.size() == 2) {
        for (const std::string& label : distinctLabels(runs_)) {
            with_->addItem(text(label));
        }
        const auto median = [&](std::size_t at) {
            return runs_[at].measurement().summary.statistics.p50;
        };
        with_->setCurrentIndex(median(0) > median(1) ? 0 : 1);
    }
    refresh();
}

Table SwitchPanel::computed() const {
    if (runs_.size() != 2) {
        throw InputError("Tick two round-trip runs: one without the switch, and one with it.");
    }
    LinkOptions link{.vlan = vlan_->isChecked()};
    if (!rate_->text().trimmed().isEmpty()) {
        link.bitsPerSecond = parseBitRate(rate_->text().toStdString());
    }
    const auto with = static_cast<std::size_t>(with_->currentIndex());
    return switchCostTable(switchCost(runs_.at(1 - with), runs_.at(with), link));
}

void SwitchPanel::refresh() {
    try {
        table_ = computed();
    } catch (const InputError& error) {
        table_ = {.notes = {error.what()}};
    }
    view_->setTable(table_);
    view_->setVisible(!table_.rows.empty());
    words_->setText(texts(table_.notes).join("\n\n"));
}

} // namespace takt::gui
