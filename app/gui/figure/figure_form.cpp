#include "app/gui/figure/figure_form.h"

#include "app/figures/plot_kinds.h"
#include "app/figures/request.h"
#include "app/gui/shared/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>

namespace takt::gui {
namespace {

std::optional<QString> unlessBlank(const QString& words) {
    return words.trimmed().isEmpty() ? std::nullopt : std::optional(words);
}

} // namespace

FigureForm::FigureForm(KeyValues options, bool ofSeveral)
    : options_(std::move(options)), form_(new QFormLayout(this)) {
    form_->setContentsMargins({});
    form_->setVerticalSpacing(4);
    const FigureRequest request = requestOf(options_);
    if (auto span = request.isAgainstTime() ? options_.extract("span") : KeyValues::node_type()) {
        options_.emplace("x-range", span.mapped());
    }
    addSize();
    addLine("Te&xt size", "text-size", "In points; as the size has it");
    Choices fonts{{"The desktop's", ""}, {"Serif", "serif"}, {"Sans serif", "sans-serif"}};
    for (const QString& family : QFontDatabase::families(QFontDatabase::Latin)) {
        fonts.emplace_back(family, family);
    }
    addChoice("Font", "font", fonts);
    addLine("P&NG dpi", "dpi", "300");
    addChoice("St&yle", "style", {{"Colour", "colour"}, {"Grey", "grey"}});
    addTitle();
    addLine("&Horizontal label", "x-label", "The quantity");
    addLine("&Vertical label", "y-label", "The quantity");
    addLine("Horizontal &range", "x-range",
            request.isAgainstTime() ? "All; or such as 2s..3s" : "All; or such as -50ns..2us");
    addLine("Vertical r&ange", "y-range",
            request.kind == FigureKind::histogram ? "All; or such as 1..10000"
                                                  : "All; or such as 0..500us");
    addChoice("Sca&le", "scale",
              {{"Automatic", "auto"}, {"Linear", "linear"}, {"Logarithmic", "log"}});
    if (request.kind == FigureKind::histogram) {
        addLine("&Bin width", "bin-width", "To suit the range");
    }
    if (ofSeveral && (plotKind(request.kind).runs == PlotKind::Runs::together ||
                      request.kind == FigureKind::heat)) {
        addChoice("Layout", "layout",
                  {{"As suits the kind", "usual"},
                   {"Overlaid", "overlaid"},
                   {"Panels on one scale", "linked"},
                   {"Panels on their own scales", "separate"}});
    }
    addChoice("Mar&ks", "marks", {{"Extremes, patterns and loss", "on"}, {"None", "off"}});
    addChoice("Limits", "limits", {{"Drawn as lines", "on"}, {"Not drawn", "off"}});
    addLine("Na&mes", "labels", "The runs' own; or Before;After");
    addChoice("Le&gend", "legend", {{"Above", "above"}, {"Below", "below"}, {"None", "none"}});
}

void FigureForm::set(const std::string& key, const std::optional<QString>& value) {
    if (value) {
        options_[key] = value->toStdString();
    } else {
        options_.erase(key);
    }
    emit changed();
}

void FigureForm::addRow(const QString& label, const std::string& key, QWidget* field) {
    field->setAccessibleName(QString(label).remove('&'));
    const auto option = std::ranges::find(figureOptions(), key, &FigureOption::key);
    field->setToolTip(plainToolTip(tr(option->help)));
    form_->addRow(label, field);
    labels_[key] = field->accessibleName();
}

QString FigureForm::inOwnWords(QString problem) const {
    for (const auto& [key, label] : labels_) {
        problem.replace(text("--" + key + ":"), label + ":");
    }
    return problem;
}

void FigureForm::addLine(const char* label, const std::string& key, const char* placeholder) {
    auto* line = new QLineEdit(options_.contains(key) ? text(options_[key]) : QString());
    line->setPlaceholderText(tr(placeholder));
    connect(line, &QLineEdit::textChanged, this,
            [this, key](const QString& words) { set(key, unlessBlank(words)); });
    addRow(tr(label), key, line);
}

void FigureForm::addChoice(const char* label, const std::string& key, const Choices& choices) {
    auto* box = new QComboBox;
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const auto& [name, word] : choices) {
        box->addItem(name, word);
    }
    box->setCurrentIndex(options_.contains(key) ? std::max(0, box->findData(text(options_[key])))
                                                : 0);
    connect(box, &QComboBox::currentIndexChanged, this, [this, key, box](int index) {
        set(key, index > 0 ? std::optional(box->currentData().toString()) : std::nullopt);
    });
    addRow(tr(label), key, box);
}

void FigureForm::addSize() {
    auto* box = new QComboBox;
    box->addItem(tr("One column, 85 mm"), "column");
    box->addItem(tr("Two columns, 175 mm"), "two-columns");
    box->addItem(tr("Slide, 254 × 143 mm"), "slide");
    box->addItem("120 × 80 mm");
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setCompleter(nullptr);
    const QString size = text(options_.emplace("size", "two-columns").first->second);
    box->setCurrentIndex(box->findData(size));
    box->setEditText(box->currentIndex() < 0 ? size : box->currentText());
    connect(box, &QComboBox::editTextChanged, this, [this, box](const QString& words) {
        const QVariant preset = box->itemData(box->findText(words));
        set("size", unlessBlank(preset.isValid() ? preset.toString() : words));
    });
    addRow(tr("Si&ze"), "size", box);
}

void FigureForm::addTitle() {
    addLine("&Title", "title", "The run's name");
    auto* line = static_cast<QLineEdit*>(
        form_->itemAt(form_->rowCount() - 1, QFormLayout::FieldRole)->widget());
    auto* none = new QCheckBox(tr("N&o title"));
    none->setChecked(options_.contains("title") && options_["title"].empty());
    line->setDisabled(none->isChecked());
    connect(none, &QCheckBox::toggled, this, [this, line](bool on) {
        line->setDisabled(on);
        set("title", on ? QString("") : unlessBlank(line->text()));
    });
    form_->addRow(QString(), none);
}

} // namespace takt::gui
