#include "app/gui/run/fact_view.h"

#include "app/gui/shared/labels.h"

#include <QGridLayout>

namespace takt::gui {
namespace {

constexpr int detailRows = 4;

} // namespace

void FactView::setFacts(const std::vector<Fact>& facts) {
    qDeleteAll(findChildren<QLabel*>());
    delete layout();
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(style_ == Style::headline ? 0 : 3);

    int place = 0;
    for (const Fact& fact : facts) {
        const bool headline = style_ == Style::headline;
        QLabel* name = quietLabel(text(fact.label));
        QLabel* value = headline ? plainLabel(text(fact.value), 1.65, QFont::DemiBold)
                                 : plainLabel(text(fact.value));
        value->setAccessibleName(name->text());
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        if (fact.alarming) {
            setTextColour(*value, alarmColour(palette()));
        }
        const QString tip = plainToolTip(text(fact.exact + "\n" + fact.definition));
        name->setToolTip(tip);
        value->setToolTip(tip);

        if (headline) {
            grid->addWidget(name, 0, place);
            grid->addWidget(value, 1, place);
        } else {
            const int column = place / detailRows * 2;
            grid->addWidget(name, place % detailRows, column);
            grid->addWidget(value, place % detailRows, column + 1);
            grid->setColumnStretch(column + 1, 1);
        }
        ++place;
    }
}

} // namespace takt::gui
