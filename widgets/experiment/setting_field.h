#pragma once

#include "widgets/experiment/setting_prompts.h"

#include <QWidget>

#include <optional>

class QLineEdit;

namespace cairn {

class Draft;
class StatusLabel;

/// Edits one setting of the draft, and says beneath itself what is wrong with a value.
class SettingField : public QWidget {
    Q_OBJECT

public:
    SettingField(Draft& draft, const SettingPrompt& prompt);
    ~SettingField() override;

    /// Takes what has been typed. False if it is at fault.
    bool commit();

private:
    void showValue();

    Draft& m_draft;
    std::string m_key;
    QString m_example;
    std::optional<QString> m_shown;
    QLineEdit* m_line;
    StatusLabel* m_problem;
};

} // namespace cairn
