#include "app/gui/figure/figure_dialog.h"

#include "app/figures/drawing/export.h"
#include "app/gui/figure/figure_form.h"
#include "app/gui/shared/banner.h"
#include "app/gui/shared/form_dialog.h"
#include "app/gui/shared/labels.h"
#include "app/gui/shared/save_dialog.h"
#include "app/gui/shared/window_context.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>

namespace takt::gui {
namespace {

constexpr int typingMs = 150;
constexpr double previewWidth = 680;
constexpr double mostPreviewDpi = 125;

/// The next figure for the same paper will want the same.
constexpr std::array rememberedOptions{"size", "text-size", "font", "dpi", "style"};

KeyValues withRemembered(KeyValues options) {
    const bool saved = options.contains("size");
    for (const char* key : rememberedOptions) {
        if (const QString value = QSettings().value(QString("figure/") + key).toString();
            !saved && !value.isEmpty()) {
            options.emplace(key, value.toStdString());
        }
    }
    return options;
}

void remember(const KeyValues& options) {
    for (const char* key : rememberedOptions) {
        QSettings().setValue(QString("figure/") + key,
                             options.contains(key) ? text(options.at(key)) : QString());
    }
}

} // namespace

FigureDialog::FigureDialog(QWidget* parent, std::vector<Picked> runs, const KeyValues& options,
                           const QString& name)
    : QDialog(parent), runs_(std::move(runs)),
      form_(new FigureForm(withRemembered(options), runs_.size() > 1)),
      preview_(quietLabel(tr("Reading the samples…"))), status_(quietLabel()),
      name_(new QLineEdit(name)), problem_(new Banner(Banner::Tone::warning)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export figure"));
    problem_->setAccessibleName(tr("Problem"));
    preview_->setAccessibleName(tr("Preview"));
    preview_->setAlignment(Qt::AlignCenter);
    status_->setAccessibleName(tr("Figure's status"));
    auto* scroll = new QScrollArea;
    scroll->setWidget(preview_);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    auto* side = new QVBoxLayout;
    side->addWidget(form_);
    side->addWidget(problem_);
    side->addStretch();
    form_->setFixedWidth(fontMetrics().averageCharWidth() * 52);
    auto* top = new QHBoxLayout;
    top->addWidget(scroll, 1);
    top->addLayout(side);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addLayout(makeButtons());
    resize(1100, 600);

    typing_.setSingleShot(true);
    typing_.callOnTimeout(this, &FigureDialog::remake);
    connect(form_, &FigureForm::changed, this, [this] {
        refuse({});
        typing_.start(typingMs);
    });
    connect(&loading_, &LatestJob::failed, this, &FigureDialog::refuse);
    connect(&making_, &LatestJob::failed, this, &FigureDialog::refuse);
    loading_.start(
        [workbench = WindowContext::of(*this).workbench(), runs = runs_,
         options](const Progress& progress) {
            return seriesFor(workbench, runs, requestOf(options), progress);
        },
        [this](std::vector<Series> series) {
            series_ = std::move(series);
            remake();
        });
    refuse({});
    open();
}

QLayout* FigureDialog::makeButtons() {
    name_->setAccessibleName(tr("Figure's name"));
    name_->setMaximumWidth(240);
    auto* row = new QHBoxLayout;
    const auto add = [&](const QString& label, auto slot) {
        auto* button = new QPushButton(label);
        connect(button, &QPushButton::clicked, this, slot);
        connect(this, &FigureDialog::readyChanged, button, &QWidget::setEnabled);
        row->addWidget(button);
        return button;
    };
    row->addWidget(buddyLabel(tr("&Figure's name"), name_));
    row->addWidget(name_);
    add(tr("&Save in workspace"), [this] { keep(); });
    row->addWidget(status_, 1);
    add(tr("&Copy"), [this] {
        attempt([this] {
            QGuiApplication::clipboard()->setImage(figureImage(*figure_, figure_->style.dpi));
            status_->setText(tr("Copied, as a picture."));
        });
    });
    add(tr("&Export…"), [this] {
        askWhereToSave(this, tr("Export figure"), name_->text(),
                       {"PDF (*.pdf)", "SVG (*.svg)", "PNG (*.png)"},
                       [this](const QString& path) { exportTo(path); });
    })->setDefault(true);
    auto* close = new QPushButton(tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    row->addWidget(close);
    return row;
}

void FigureDialog::refuse(const QString& problem) {
    making_.abandon();
    figure_.reset();
    problem_->setMessages({form_->inOwnWords(problem).toStdString()});
    preview_->setEnabled(problem.isEmpty());
    emit readyChanged(false);
}

void FigureDialog::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        problem_->setMessages(QStringList{QString::fromUtf8(error.what())});
    }
}

void FigureDialog::remake() {
    if (series_) {
        making_.start(
            [series = *series_, options = form_->options()](const Progress& progress) {
                return makeFigure(series, requestOf(options), progress);
            },
            [this](Figure figure) { attempt([&] { preview(std::move(figure)); }); });
    }
}

void FigureDialog::preview(Figure figure) {
    const double dpi =
        std::min(mostPreviewDpi, previewWidth / figure.style.widthMm * 25.4) * devicePixelRatioF();
    QImage image = figureImage(figure, dpi);
    const QSizeF mm = QSizeF(image.size()) / dpi * 25.4;
    status_->setText(tr("%1 × %2 mm").arg(qRound(mm.width())).arg(qRound(mm.height())));
    image.setDevicePixelRatio(devicePixelRatioF());
    preview_->setPixmap(QPixmap::fromImage(image));
    figure_ = std::move(figure);
    emit readyChanged(true);
}

void FigureDialog::exportTo(const QString& path) {
    attempt([&] {
        remember(form_->options());
        // It stays open if the file cannot be written, with every edit.
        making_.start(
            [file = FigureFile(figure_.value(), path.toStdString())](const Progress&) {
                try {
                    file.write();
                    return QString();
                } catch (const std::runtime_error& error) {
                    return QString::fromUtf8(error.what());
                }
            },
            [this, path](const QString& problem) {
                problem_->setMessages({problem.toStdString()});
                if (problem.isEmpty()) {
                    WindowContext::of(*this).say(tr("Wrote %1").arg(path));
                    status_->setText(tr("Wrote %1").arg(path.section('/', -1)));
                }
            });
    });
}

void FigureDialog::keep() {
    attempt([this] {
        WindowContext& context = WindowContext::of(*this);
        const SavedFigure figure =
            savedFigure(checkedName(name_->text().toStdString()), runs_, form_->options());
        const auto save = [this, &context, figure] {
            context.edit([&context, figure, workbench = context.workbench(),
                          status = QPointer(status_)](const Progress&) {
                workbench.saveFigure(figure);
                return [&context, status] {
                    context.figuresChanged();
                    if (status) {
                        status->setText(tr("Saved. It is on the Report page."));
                    }
                };
            });
        };
        making_.start(
            [workbench = context.workbench()](const Progress&) { return workbench.figures(); },
            [this, figure, save](const std::vector<SavedFigure>& all) {
                const auto old = std::ranges::find(all, figure.name, &SavedFigure::name);
                if (old == all.end() ||
                    (old->runs == figure.runs &&
                     requestOf(old->options).kind == requestOf(figure.options).kind)) {
                    save();
                } else {
                    askQuestion(this, tr("Another figure has that name."),
                                {{tr("&Replace it"), save}});
                }
            });
    });
}

} // namespace takt::gui
