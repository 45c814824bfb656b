#include "app/gui/compare/table_model.h"

#include "app/gui/shared/labels.h"

#include <QApplication>

namespace takt::gui {
namespace {

constexpr int widestHeader = 130;

/// On two lines, "ETF" over "(emulated)", so that a long name never pushes its label out of sight.
QString headerText(const QString& label) {
    const qsizetype notes = label.lastIndexOf(" (");
    const auto fitted = [](const QString& line) {
        return QFontMetrics(QApplication::font()).elidedText(line, Qt::ElideMiddle, widestHeader);
    };
    const auto fittedLines = [&](QString words) {
        QStringList lines =
            words.replace(" #", "\n#").replace(", ", ",\n").replace(" time", "\ntime").split('\n');
        std::ranges::transform(lines, lines.begin(), fitted);
        return lines.join('\n');
    };
    return notes > 0 ? fitted(label.first(notes)) + '\n' + fittedLines(label.mid(notes + 1))
                     : fitted(label);
}

/// Of "Study B, rt, idle (emulated)": "Study B", "rt" and "idle", and " (emulated)".
std::pair<QStringList, QString> labelParts(const QString& label) {
    const qsizetype notes = label.lastIndexOf(" (");
    return {label.left(notes).split(", "), notes >= 0 ? label.mid(notes) : QString()};
}

/// What every run's name has, and so tells none from another. Empty if one has nothing else.
QStringList sharedParts(const QStringList& labels) {
    QStringList shared = labelParts(labels.value(0)).first;
    for (const QString& label : labels) {
        const QStringList own = labelParts(label).first;
        shared.removeIf([&](const QString& part) { return !own.contains(part); });
    }
    const bool enough = std::ranges::all_of(labels, [&](const QString& label) {
        return labelParts(label).first.size() > shared.size();
    });
    return enough ? shared : QStringList();
}

QString without(const QStringList& shared, const QString& label) {
    auto [parts, notes] = labelParts(label);
    parts.removeIf([&](const QString& part) { return shared.contains(part); });
    return parts.join(", ") + notes;
}

} // namespace

void TableModel::setTable(Table table, std::vector<QColor> colours) {
    beginResetModel();
    table_ = std::move(table);
    colours_ = std::move(colours);
    QStringList labels;
    for (std::size_t place = 0; place < colours_.size(); ++place) {
        if (colours_[place].isValid()) {
            labels << text(table_.header.at(place + 1));
        }
    }
    shared_ = sharedParts(labels);
    endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(colours_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto& row = table_.rows.at(static_cast<std::size_t>(index.row()));
    const TableCell& cell = row.at(static_cast<std::size_t>(index.column()) + 1);
    if (role == Qt::DisplayRole) {
        return text(cell.text);
    }
    if (role == Qt::ForegroundRole && cell.alarming) {
        return alarmColour(QApplication::palette());
    }
    if (role == Qt::ToolTipRole) {
        return headerData(index.row(), Qt::Vertical, role);
    }
    return role == Qt::TextAlignmentRole ? QVariant(Qt::AlignRight | Qt::AlignVCenter) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const auto place = static_cast<std::size_t>(section);
    if (orientation == Qt::Vertical) {
        const TableCell label = place < table_.rows.size() ? table_.rows[place].at(0) : TableCell();
        if (role == Qt::ToolTipRole && !label.definition.empty()) {
            return plainToolTip(text(label.definition));
        }
        return role == Qt::DisplayRole ? text(label.text) : QVariant();
    }
    if (place >= colours_.size()) {
        return {};
    }
    const QString label = text(table_.header.at(place + 1));
    switch (role) {
    case Qt::DisplayRole:
        return headerText(without(shared_, label));
    case Qt::ToolTipRole:
        return plainToolTip(label);
    case Qt::DecorationRole: {
        if (!colours_[place].isValid()) {
            return {};
        }
        QPixmap swatch(10, 10);
        swatch.fill(colours_[place]);
        return swatch;
    }
    default:
        return {};
    }
}

} // namespace takt::gui
