#include "widgets/experiment/setting_field.h"

#include "core/train/optimizer_settings.h"
#include "core/train/scheduler.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/form_parts.h"

#include <QLineEdit>

namespace cairn {

SettingField::SettingField(Draft& draft, const SettingPrompt& prompt)
    : m_draft(draft),
      m_key(prompt.key),
      m_example(prompt.suggestions.value(1)),
      m_line(named(new QLineEdit, prompt.label)),
      m_problem(new StatusLabel) {
    m_line->setPlaceholderText(prompt.empty);
    QWidget* editor = m_line;
    if (!prompt.suggestions.empty()) {
        auto* box = named(new FormBox, prompt.label);
        box->addItems(prompt.suggestions);
        box->setLineEdit(m_line);
        box->setCompleter(nullptr);
        box->setInsertPolicy(QComboBox::NoInsert);
        connect(box, &QComboBox::activated, this, &SettingField::commit);
        editor = box;
    }
    editor->setToolTip(asRichText(prompt.tip + '\n' + qs(m_key)));
    setLayout(column({editor, m_problem}));
    setFocusProxy(editor);
    connect(m_line, &QLineEdit::editingFinished, this, &SettingField::commit);
    connect(&draft, &Draft::changed, this, &SettingField::showValue);
    showValue();
}

SettingField::~SettingField() {
    // The line loses the focus as it goes, which counts as the end of an edit.
    m_line->disconnect(this);
}

bool SettingField::commit() {
    m_problem->hide();
    if (m_line->text() == m_shown)
        return true;
    try {
        const std::string value = m_line->text().trimmed().toStdString();
        if (m_key == "train.optimizer" && !value.empty())
            OptimizerSettings(value).learningRate();
        if (m_key == "train.scheduler")
            makeScheduler(value, 1);
        m_draft.set(m_key, value);
        return true;
    } catch (const NotationError& error) {
        const QString message = error.what();
        m_problem->say(
            message.startsWith("Expected") ? tr("Write it as in PyTorch, such as %1.").arg(m_example) : message, true);
        return false;
    } catch (const Error& error) {
        m_problem->say(error.what(), true);
        return false;
    }
}

void SettingField::showValue() {
    // What the user is typing stays, unless this very setting has changed.
    const QString value = qs(settingText(m_draft.experiment(), m_key));
    if (std::exchange(m_shown, value) == value)
        return;
    m_line->setText(value);
    m_line->setCursorPosition(0);
    m_problem->hide();
}

} // namespace cairn
