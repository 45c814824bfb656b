#include "app/gui/runs/run_list.h"

#include "app/gui/runs/run_tree_view.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/labels.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSettings>

namespace takt::gui {
namespace {

// In the order of SortKey.
constexpr std::array sortNames{"By date",
                               "By name",
                               "Worst first",
                               "By peak-to-peak",
                               "By max",
                               "By mean",
                               "By min",
                               "By standard deviation",
                               "By p99",
                               "By loss",
                               "By missed deadlines",
                               "By frames"};

} // namespace

RunList::RunList(RunCatalog& catalog)
    : catalog_(catalog), tree_(new RunTree(catalog)), view_(new RunTreeView(*tree_)),
      search_(new QLineEdit), sort_(new QComboBox), grouped_(new QCheckBox(tr("Campaigns"))),
      problem_(new Banner(Banner::Tone::warning)), count_(quietLabel({}, 0.9)) {
    tree_->setParent(this);
    search_->setAccessibleName(tr("Search"));
    search_->setPlaceholderText(tr("Search: words, load=rx, kernel:6.1"));
    search_->setToolTip(plainToolTip(
        tr("Every term must hold. A word is looked for in names, tags, notes, devices and "
           "kernels.\nname:etf   tag:rt   load=rx   device:talker   kernel:6.1\ndate:2026-12-25   "
           "from:2026-12   until:2026 (in UTC)")));
    search_->setClearButtonEnabled(true);
    search_->installEventFilter(this);
    problem_->setAccessibleName(tr("Search problem"));
    for (const char* name : sortNames) {
        sort_->addItem(tr(name));
    }
    squeeze(*sort_, tr("Sort"), 10);
    sort_->setToolTip(
        tr("The worst is by the max of a latency, and by peak-to-peak of a deviation."));
    sort_->setCurrentIndex(std::max(0, sort_->findText(QSettings().value("runs/sort").toString())));
    grouped_->setToolTip(tr("Group the runs by campaign"));
    grouped_->setChecked(QSettings().value("runs/grouped", true).toBool());
    count_->setAccessibleName(tr("Number of runs"));
    count_->setMargin(5);
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* head = new QGridLayout;
    head->setContentsMargins(6, 6, 6, 6);
    head->addWidget(search_, 0, 0, 1, 2);
    head->addWidget(sort_, 1, 0);
    head->addWidget(grouped_, 1, 1);
    head->setColumnStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(head);
    layout->addWidget(problem_);
    layout->addWidget(view_, 1);
    layout->addWidget(count_);

    connect(search_, &QLineEdit::textChanged, this, &RunList::rearrange);
    connect(sort_, &QComboBox::currentIndexChanged, this, &RunList::rearrange);
    connect(grouped_, &QCheckBox::toggled, this, &RunList::rearrange);
    connect(&catalog, &RunCatalog::changed, this, &RunList::count);
    connect(&catalog, &RunCatalog::tickedChanged, this, &RunList::count);
    connect(view_, &RunTreeView::tickWanted, this, [this] {
        const std::vector<RunId> ids = view_->selectedRuns();
        catalog_.setTicked(
            ids, std::ranges::none_of(ids, [&](RunId id) { return catalog_.isTicked(id); }));
    });
    rearrange();
}

void RunList::rearrange() {
    QSettings().setValue("runs/sort", sort_->currentText());
    QSettings().setValue("runs/grouped", grouped_->isChecked());
    try {
        tree_->arrange({RunSearch(search_->text().toStdString()),
                        static_cast<SortKey>(sort_->currentIndex()), grouped_->isChecked()});
        problem_->setMessages(QStringList());
        view_->scrollToTop();
    } catch (const InputError& error) {
        problem_->setMessages(QStringList{QString::fromUtf8(error.what())});
    }
    count();
}

void RunList::count() {
    const auto all = std::ssize(catalog_.all());
    const auto shown = static_cast<std::int64_t>(tree_->shownCount());
    const auto ticked = std::ranges::count_if(
        catalog_.all(), [&](const auto& each) { return catalog_.isTicked(each.first); });
    count_->setText(
        text((shown < all ? formatCount(shown) + " of " : "") + formatCount(all, "run") + " · ") +
        (ticked > 0 ? tr("%1 ticked").arg(ticked) : tr("tick some to compare")));
    view_->setEmptyText(all > 0 ? tr("No run matches the search.")
                                : tr("Runs appear here as they are made or opened."));
}

void RunList::reveal(RunId id) {
    if (!tree_->indexOf(id).isValid()) {
        search_->clear();
    }
    view_->setCurrent(id);
}

void RunList::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

bool RunList::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Escape) {
        search_->clear();
    } else if ((key == Qt::Key_Down || key == Qt::Key_Return) && tree_->rowCount() > 0) {
        view_->setCurrent(tree_->runsAt(tree_->index(0, 0)).front());
        view_->setFocus();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace takt::gui
