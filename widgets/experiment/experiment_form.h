#pragma once

#include <QWidget>

#include <vector>

class QComboBox;
class QFormLayout;

namespace cairn {

class Draft;
class NetworkText;
class StatusLabel;
struct SettingPrompt;

/// Every setting of the draft, checked as it is entered.
class ExperimentForm : public QWidget {
    Q_OBJECT

public:
    explicit ExperimentForm(Draft& draft);

    /// Takes what is still being typed. False, with the focus on the field, if a value is at fault.
    bool commit();
    QSize sizeHint() const override { return {fontMetrics().averageCharWidth() * 43, 400}; }

private:
    QLayout* dataSection();
    QLayout* networkSection();
    QFormLayout* formOf(const std::vector<SettingPrompt>& prompts);
    void showData();
    void showNetwork();

    Draft& m_draft;
    QComboBox* m_source = nullptr;
    QComboBox* m_target = nullptr;
    StatusLabel* m_dataStatus = nullptr;
    NetworkText* m_network = nullptr;
    StatusLabel* m_networkStatus = nullptr;
};

} // namespace cairn
