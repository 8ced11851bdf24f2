#pragma once

#include "core/experiment/source_call.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace cairn {

class StatusLabel;

/// Which of a source's networks to build, with which arguments, and a field for any value that Cairn has to ask for.
/// It is hidden for a chain.
class SourceBar : public QWidget {
    Q_OBJECT

public:
    SourceBar();

    /// At once, since an answer must go into the text as it now is.
    void setSource(const std::string& source);
    /// Once that has been read. `built` is the source under the call that Cairn has settled on, if it has.
    void setOutcome(const std::vector<std::string>& choices, const std::string& built, const NetworkFault& fault);

signals:
    void answered(const std::string& source);

private:
    void answer(const std::function<std::string()>& edited);

    std::string m_source;
    std::string m_target;
    NetworkFault m_fault;
    QComboBox* m_networks;
    QLineEdit* m_arguments;
    QLabel* m_needed;
    QLineEdit* m_value;
    QWidget* m_question = nullptr;
    StatusLabel* m_status;
};

} // namespace cairn
