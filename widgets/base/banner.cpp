#include "widgets/base/banner.h"

#include "core/platform/message.h"
#include "core/run/run_data.h"
#include "core/run/storage/stored_run.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/job.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QMessageBox>
#include <QPainter>
#include <QProgressBar>
#include <QToolButton>

namespace cairn {

Banner::Banner(bool closable)
    : m_closable(closable), m_label(paragraph()), m_progress(new QProgressBar), m_buttons(row({})) {
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(160, 8);
    setLayout(row({{m_label, 1}, m_progress, m_buttons}));
    layout()->setContentsMargins(14, 6, 8, 6);
    m_poll.setInterval(200);
    connect(&m_poll, &QTimer::timeout, this, &Banner::showProgress);
    hide();
}

void Banner::say(Tone tone, const QString& text, const std::vector<Offer>& offers) {
    constexpr int mostLines = 3;
    constexpr int mostLetters = 520;
    m_tone = tone;
    m_whole = text;
    const QString start = text.section('\n', 0, mostLines - 1).left(mostLetters);
    m_label->setText(start == text ? text : start + " …");
    m_progress->hide();
    clearLayout(m_buttons);
    if (start != text)
        m_buttons->addWidget(button(tr("Show all"), {}, this, [this] {
            auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Notes"), m_whole, QMessageBox::Close, this);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        }));
    for (const Offer& offer : offers)
        m_buttons->addWidget(button(offer.text, {}, this, [this, action = offer.action] {
            setVisible(!m_closable);
            action();
        }));
    if (m_closable) {
        QToolButton* close = named(new QToolButton, tr("Dismiss"));
        close->setText("×");
        close->setAutoRaise(true);
        connect(close, &QToolButton::clicked, this, &QWidget::hide);
        m_buttons->addWidget(close);
    }
    setVisible(!text.isEmpty());
    update();
}

void Banner::caution(const std::vector<std::string>& caveats) {
    if (const QString lines = linesText(caveats); lines != m_whole)
        say(Tone::Warning, lines);
}

void Banner::watch(Job& job, const std::function<void(const QString&)>& locate) {
    connect(&job, &Job::started, this, [this, &job](const QString& purpose) {
        if (m_tone == Tone::Error)
            hide();
        if (purpose.isEmpty())
            return;
        m_job = &job;
        m_purpose = purpose;
        m_poll.start();
    });
    connect(&job, &Job::ended, this, [this, &job] {
        if (m_job != &job)
            return;
        m_poll.stop();
        if (!m_progress->isHidden())
            say(Tone::Note, {});
    });
    connect(&job, &Job::failed, this, [this, locate](const QString& message, const std::exception_ptr& cause) {
        std::vector<Offer> offers;
        if (locate && failedWith<DataNotFound>(cause))
            offers.push_back({tr("Locate…"), [this, locate] {
                                  askForData(this, [=](const Path& path) { locate(QString::fromStdString(path)); });
                              }});
        say(Tone::Error, message, offers);
    });
}

std::function<void(const QString&)> Banner::announcer() {
    return [this](const QString& text) { say(Tone::Good, text); };
}

void Banner::attempt(const std::function<QString()>& action) {
    try {
        say(Tone::Good, action());
    } catch (const std::exception& error) {
        say(Tone::Error, QString::fromStdString(messageOf(error)));
    }
}

void Banner::showProgress() {
    if (m_progress->isHidden() || m_whole != m_purpose)
        say(Tone::Note, m_purpose, {{tr("Cancel"), [job = m_job] { job->cancel(); }}});
    m_progress->setMaximum(m_job->fraction() > 0 ? 1000 : 0);
    m_progress->setValue(qRound(1000 * m_job->fraction()));
    m_progress->show();
}

void Banner::paintEvent(QPaintEvent*) {
    constexpr std::array tones{colours::fit, colours::good, colours::validation, colours::bad};
    const QColor tone = tones[static_cast<std::size_t>(m_tone)];
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(palette().base().color(), tone, 0.14));
    painter.drawRoundedRect(rect(), 4, 4);
    painter.setBrush(tone);
    painter.drawRoundedRect(QRect(0, 0, 4, height()), 2, 2);
}

} // namespace cairn
