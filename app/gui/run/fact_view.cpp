#include "app/gui/run/fact_view.h"

#include "app/gui/shared/labels.h"
#include "app/gui/shared/window_words.h"

#include <QGridLayout>

namespace takt::gui {
namespace {

constexpr int detailColumns = 3;
constexpr int longestBesideItsName = 100;

void addToCard(QGridLayout& grid, QLabel* name, QLabel* value, bool alarming) {
    // A mark as well as a colour, for those who cannot tell it.
    value->setText((alarming ? "! " : "") + value->text());
    value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    value->setWordWrap(true);
    value->setAlignment(Qt::AlignTop);
    // Or the longest name would squeeze every value.
    name->setWordWrap(true);
    const int row = grid.count() > 0 ? grid.rowCount() : 0;
    grid.addWidget(name, row, 0, Qt::AlignTop);
    if (value->text().size() <= longestBesideItsName) {
        grid.addWidget(value, row, 1);
    } else {
        // A paragraph gets the whole width, and only its name the colour.
        name->setForegroundRole(alarming ? alarmRole : name->foregroundRole());
        value->setForegroundRole(QPalette::WindowText);
        grid.addWidget(value, row + 1, 0, 1, 2);
    }
    grid.setColumnStretch(1, 1);
}

} // namespace

void FactView::setFacts(const std::vector<Fact>& facts) {
    qDeleteAll(findChildren<QLabel*>());
    delete layout();
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(style_ == Style::card ? 8 : 12);
    grid->setVerticalSpacing(style_ == Style::headline ? 0 : 3);

    int place = 0;
    for (const Fact& fact : facts) {
        const bool headline = style_ == Style::headline;
        QLabel* name = quietLabel(text(fact.label));
        QLabel* value = headline ? plainLabel(text(fact.value), 1.5, QFont::DemiBold)
                                 : plainLabel(inWindowWords(text(fact.value)));
        value->setAccessibleName(name->text());
        value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        value->setForegroundRole(fact.alarming ? alarmRole : QPalette::WindowText);
        const QString tip = plainToolTip(text(fact.exact + "\n" + fact.definition));
        name->setToolTip(tip);
        value->setToolTip(tip);

        if (headline) {
            grid->addWidget(name, 0, place);
            grid->addWidget(value, 1, place);
        } else if (style_ == Style::card) {
            addToCard(*grid, name, value, fact.alarming);
        } else {
            const int rows = (static_cast<int>(facts.size()) + detailColumns - 1) / detailColumns;
            const int column = place / rows * 2;
            grid->addWidget(name, place % rows, column);
            grid->addWidget(value, place % rows, column + 1);
            grid->setRowStretch(rows, 1);
            grid->setColumnStretch(column + 1, 1);
        }
        // Or a live view would be blank until the layout has shown them.
        name->show();
        value->show();
        ++place;
    }
}

} // namespace takt::gui
