#include "widgets/lessons/step_panel.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QRegularExpression>
#include <QScrollArea>

namespace cairn {
namespace {

/// A lesson may use **bold**, *italics* and `code`. All else in it stays text.
QLabel* prose(const std::string& text) {
    QString html = qs(text).toHtmlEscaped();
    html.replace(QRegularExpression("`([^`]+)`"), "<span style='font-family:monospace'>\\1</span>");
    html.replace(QRegularExpression(R"(\*\*([^*]+)\*\*)"), "<b>\\1</b>");
    html.replace(QRegularExpression(R"(\*([^* ][^*]*)\*)"), "<i>\\1</i>");
    QLabel* label = paragraph("<p style='line-height:118%'>" + html.replace("\n\n", "<br><br>") + "</p>");
    label->setTextFormat(Qt::RichText);
    return label;
}

QLabel* listing(const QString& title, const QColor& colour, const std::string& code) {
    QLabel* label = paragraph(
        QString("<table width='100%' cellpadding='7' bgcolor='%1'><tr><td><b style='color:%2'>%3</b>"
                "<div style='font-family:monospace; font-size:small; white-space:pre-wrap'>%4</div></td></tr></table>")
            .arg(withAlpha(colour, 0.12).name(QColor::HexArgb), colour.name(), title, qs(code).toHtmlEscaped()));
    label->setTextFormat(Qt::RichText);
    return label;
}

} // namespace

StepPanel::StepPanel() : m_setting(column({})), m_outcome(column({})) {
    QBoxLayout* contents = column({m_setting, m_outcome, Spring()});
    contents->setContentsMargins(0, 0, 6, 0);
    setLayout(column({scrolling(holding(contents))}));
}

void StepPanel::addControl(const Control& control, std::int64_t position) {
    const auto changed = [this, name = control.name](int now) {
        m_guess.reset();
        emit controlChanged(name, now);
    };
    if (control.values.empty()) {
        auto* box = new QCheckBox(asButtonText(qs(control.label)));
        box->setChecked(position != 0);
        connect(box, &QCheckBox::toggled, this, changed);
        return m_setting->addWidget(box);
    }
    QComboBox* box = choice(qs(control.label), {}, this, changed);
    for (const std::string& label : control.labels)
        box->addItem(qs(label));
    box->setCurrentIndex(static_cast<int>(position));
    m_setting->addWidget(holding(row({{paragraph(qs(control.label)), 1}, {box, 1}})));
}

void StepPanel::showStep(const LessonStep& step, const LessonSetup& setup) {
    m_choices.clear();
    m_guess.reset();
    clearLayout(m_setting);
    clearOutcome();
    m_setting->addWidget(prose(step.text.text));
    // A teacher's own table takes the place of any choice of data.
    for (const Control& control : step.controls)
        if (!setup.data || std::ranges::none_of(control.values, isBuiltin))
            addControl(control,
                       setup.controls.contains(control.name) ? setup.controls.at(control.name) : control.initial);
    if (!step.question.empty())
        m_setting->addWidget(prose("**" + step.question + "**"));
    for (const std::string& text : step.choices) {
        m_choices.push_back(button(asButtonText(qs(text)), {}, this, [this, index = std::ssize(m_choices)] {
            m_guess = index;
            emit runRequested();
        }));
        m_choices.back()->setMinimumWidth(1);
        m_setting->addWidget(m_choices.back());
    }
}

void StepPanel::clearOutcome() {
    clearLayout(m_outcome);
    for (QPushButton* offered : m_choices)
        offered->show();
}

void StepPanel::showOutcome(const LessonStep& step, const StepOutcome& outcome) {
    clearOutcome();
    for (QPushButton* offered : m_choices)
        offered->hide();
    if (const std::optional<std::int64_t> guess = std::exchange(m_guess, std::nullopt); guess && outcome.answer) {
        const bool isRight = guess == outcome.answer;
        QLabel* mark = paragraph((isRight ? tr("✓ You said: %1") : tr("✗ You said: %1")).arg(qs(step.choices[*guess])));
        QPalette tinted;
        tinted.setColor(QPalette::WindowText, isRight ? colours::good : colours::bad);
        mark->setPalette(tinted);
        m_outcome->addWidget(mark);
    }
    for (const StepOutcome::Finding& finding : outcome.findings)
        m_outcome->addWidget(named(
            prose(finding.text.empty() ? concat("This time, `", finding.condition, "` does not hold.") : finding.text),
            tr("Finding")));
    if (!step.fault.empty())
        m_outcome->addWidget(listing(tr("The usual fault"), colours::bad, step.fault));
    if (!step.fix.empty())
        m_outcome->addWidget(listing(step.fault.empty() ? tr("In PyTorch") : tr("The fix"), colours::good, step.fix));
}

} // namespace cairn
