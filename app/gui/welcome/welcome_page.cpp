#include "app/gui/welcome/welcome_page.h"

#include "app/gui/shared/labels.h"

#include <QBoxLayout>
#include <QPushButton>

namespace takt::gui {
namespace {

QWidget* offer(const QString& title, const QString& words, QPushButton* button) {
    auto* card = new QFrame;
    card->setFrameShape(QFrame::StyledPanel);
    card->setBackgroundRole(QPalette::Base);
    card->setAutoFillBackground(true);
    QLabel* explanation = plainLabel(words);
    explanation->setWordWrap(true);
    explanation->setFixedWidth(explanation->fontMetrics().averageCharWidth() * 44);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(22, 20, 22, 20);
    layout->setSpacing(12);
    layout->addWidget(plainLabel(title, 1.3, QFont::DemiBold));
    layout->addWidget(explanation, 1, Qt::AlignTop);
    layout->addWidget(button, 0, Qt::AlignLeft);
    return card;
}

} // namespace

WelcomePage::WelcomePage() {
    auto* open = new QPushButton(tr("&Open files…"));
    auto* example = new QPushButton(tr("&Show the example"));
    auto* lab = new QPushButton(tr("Go to the la&b"));
    connect(lab, &QPushButton::clicked, this, &WelcomePage::labWanted);
    connect(open, &QPushButton::clicked, this, &WelcomePage::openWanted);
    connect(example, &QPushButton::clicked, this, &WelcomePage::exampleWanted);

    auto* program = new QPushButton(tr("Watch &my program…"));
    connect(program, &QPushButton::clicked, this, &WelcomePage::programWanted);
    auto* campaign = new QPushButton(tr("Run the &campaign"));
    connect(campaign, &QPushButton::clicked, this, &WelcomePage::campaignWanted);

    auto* offers = new QGridLayout;
    offers->setSpacing(20);
    offers->setColumnStretch(0, 1);
    offers->setColumnStretch(4, 1);
    offers->addWidget(
        offer(tr("Measure a capture"),
              tr("Open a capture, a CSV, or the results of cyclictest, sockperf or ping, or drop "
                 "it on this window. Periodic streams are found for you."),
              open),
        0, 1);
    offers->addWidget(offer(tr("Test your own devices"),
                            tr("Add a device, check it, and run a plan on it with live plots. Or "
                               "just watch an interface of this machine."),
                            lab),
                      0, 2);
    offers->addWidget(
        offer(tr("Your own control loop"),
              tr("Watch it for hours without changing it. See which cycle was late, and "
                 "whether your code, the kernel or the network was at fault."),
              program),
        0, 3);
    offers->addWidget(offer(tr("ETF against normal send"),
                            tr("Two emulated recordings from a PREEMPT_RT virtual machine, beside "
                               "the results that a study published for real hardware."),
                            example),
                      1, 1);
    offers->addWidget(offer(tr("Round trips on this machine"),
                            tr("A campaign of half a minute over loopback, by period and payload. "
                               "It needs no hardware and no root, and changes nothing."),
                            campaign),
                      1, 2);

    auto* layout = new QVBoxLayout(this);
    layout->addStretch(2);
    layout->addWidget(plainLabel("Taktlab", 2.6, QFont::DemiBold), 0, Qt::AlignHCenter);
    layout->addWidget(quietLabel(tr("Was every cycle on time, and if not, why not?"), 1.2), 0,
                      Qt::AlignHCenter);
    layout->addSpacing(28);
    layout->addLayout(offers);
    layout->addStretch(3);
}

} // namespace takt::gui
