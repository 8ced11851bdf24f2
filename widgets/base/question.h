#pragma once

#include <QDialog>

#include <functional>

class QFormLayout;
class QLineEdit;

namespace cairn {

class Banner;

/// A small dialog of fields, which stays open, with the reason, if its answer is refused. It deletes itself.
class Question : public QDialog {
    Q_OBJECT

public:
    Question(QWidget* parent, const QString& title, const QString& explanation, const QString& verb);

    QLineEdit* addLine(const QString& label, const QString& text, const QString& whenEmpty = {});
    void addField(const QString& label, QWidget* field);
    /// Opens it. `answer` refuses by throwing.
    void ask(std::function<void()> answer);
    void accept() override;

private:
    QFormLayout* m_form;
    Banner* m_problem;
    std::function<void()> m_answer;
};

} // namespace cairn
