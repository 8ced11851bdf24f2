#include "widgets/base/question.h"

#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace cairn {

Question::Question(QWidget* parent, const QString& title, const QString& explanation, const QString& verb)
    : QDialog(parent), m_form(new QFormLayout), m_problem(new Banner(false)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().averageCharWidth() * 72);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* accepting = emphasised(buttons->addButton(verb, QDialogButtonBox::AcceptRole));
    connect(buttons, &QDialogButtonBox::accepted, this, &Question::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    setLayout(column({paragraph(explanation), m_form, m_problem, Spring(), buttons}, 14));
    // Only a button that is already in the dialog can become the one that Return presses.
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    accepting->setDefault(true);
}

QLineEdit* Question::addLine(const QString& label, const QString& text, const QString& whenEmpty) {
    auto* line = new QLineEdit(text);
    line->setPlaceholderText(whenEmpty);
    addField(label, line);
    return line;
}

void Question::addField(const QString& label, QWidget* field) {
    m_form->addRow(label, named(field, label));
    if (m_form->rowCount() == 1)
        field->setFocus();
}

void Question::ask(std::function<void()> answer) {
    m_answer = std::move(answer);
    open();
}

void Question::accept() {
    m_problem->attempt([this] {
        m_answer();
        QDialog::accept();
        return QString();
    });
}

} // namespace cairn
