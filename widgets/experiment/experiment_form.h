#pragma once

#include <QWidget>

#include <functional>
#include <map>

class QComboBox;
class QFormLayout;
class QLabel;

namespace cairn {

class Draft;
class NetworkText;

/// Every setting of the draft, checked as it is entered.
class ExperimentForm : public QWidget {
    Q_OBJECT

public:
    explicit ExperimentForm(Draft& draft);

    /// Takes what is still being typed. False, with the focus on the field, if a value is at fault.
    bool commit();
    QSize sizeHint() const override { return {fontMetrics().averageCharWidth() * 43, 400}; }

private:
    struct Field {
        std::string key;
        QString label;
        QString tip;
        /// What an empty field means.
        QString empty;
        QStringList suggestions;
    };

    QLayout* dataSection();
    QLayout* networkSection();
    QLayout* trainingSection();
    QWidget* moreSection();
    QFormLayout* formOf(const std::vector<Field>& fields);
    void enter(const std::string& key, QWidget* editor, QLabel* problem, const QString& text);
    void showData();
    void showNetwork();

    Draft& m_draft;
    QComboBox* m_source = nullptr;
    QComboBox* m_target = nullptr;
    QLabel* m_dataStatus = nullptr;
    NetworkText* m_network = nullptr;
    QLabel* m_networkStatus = nullptr;
    std::vector<std::function<void()>> m_commits;
    std::map<std::string, QWidget*> m_faulty;
};

} // namespace cairn
