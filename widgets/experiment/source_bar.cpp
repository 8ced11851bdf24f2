#include "widgets/experiment/source_bar.h"

#include "core/network/python/reading/source.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/form_parts.h"

#include <QLineEdit>

namespace cairn {
namespace {

/// Return answers, and does not go on to press a dialog's default button.
class AnswerLine : public QLineEdit {
protected:
    void keyPressEvent(QKeyEvent* event) override {
        QLineEdit::keyPressEvent(event);
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            event->accept();
    }
};

} // namespace

SourceBar::SourceBar()
    : m_networks(named(new FormBox, tr("Network in the source"))),
      m_arguments(named(new AnswerLine, tr("Arguments"))),
      m_needed(heading({}, 1)),
      m_value(named(new AnswerLine, tr("Needed value"))),
      m_status(new StatusLabel) {
    m_networks->setPlaceholderText(tr("Choose a network"));
    m_networks->setMinimumContentsLength(16);
    m_arguments->setPlaceholderText(tr("Arguments, such as hidden=64"));
    const auto giveValue = [this] {
        if (!m_value->text().trimmed().isEmpty() && !m_fault.needed.empty())
            answer([&] { return withAnswer(m_source, m_fault, m_value->text().trimmed().toStdString()); });
    };
    m_question = holding(row({m_needed, {m_value, 1}, button(tr("Use this value"), {}, this, giveValue)}));
    m_question->hide();
    setLayout(column({row({{m_networks, 2}, {m_arguments, 3}}), m_question, m_status}));
    connect(m_value, &QLineEdit::returnPressed, this, giveValue);
    connect(m_networks, &QComboBox::activated, this, [this] {
        if (const std::string target = m_networks->currentData().toString().toStdString();
            target != sourceCallOf(m_source).target)
            answer([&] { return withCall(m_source, target); });
    });
    connect(m_arguments, &QLineEdit::editingFinished, this, [this] {
        if (m_arguments->isModified())
            answer([&] { return withArguments(m_source, m_target, m_arguments->text().toStdString()); });
    });
    hide();
}

void SourceBar::answer(const std::function<std::string()>& edited) {
    try {
        const std::string source = edited();
        m_arguments->setModified(false);
        m_status->say({});
        emit answered(source);
    } catch (const Error& error) {
        m_status->say(error.what(), true);
    }
}

void SourceBar::setSource(const std::string& source) {
    if (source == m_source)
        return;
    m_source = source;
    setVisible(python::isPythonSource(source));
    m_arguments->setText(qs(sourceCallOf(source).arguments));
    m_arguments->setCursorPosition(0);
}

void SourceBar::setOutcome(const std::vector<std::string>& choices, const std::string& built,
                           const NetworkFault& fault) {
    const SourceCall given = sourceCallOf(m_source);
    const SourceCall settled = sourceCallOf(built);
    m_target = !given.target.empty() ? given.target : !fault.target.empty() ? fault.target : settled.target;
    m_networks->clear();
    for (const std::string& name : choices)
        m_networks->addItem(qs(name), qs(name));
    if (!m_target.empty() && m_networks->findData(qs(m_target)) < 0)
        m_networks->addItem(qs(m_target), qs(m_target));
    if (!given.target.empty() && choices.size() > 1)
        m_networks->addItem(tr("Let Cairn choose"), QString());
    m_networks->setCurrentIndex(m_target.empty() ? -1 : m_networks->findData(qs(m_target)));
    m_arguments->setEnabled(!m_target.empty());
    if (fault.needed != m_fault.needed)
        m_value->clear();
    m_fault = fault;
    m_needed->setText(qs(fault.needed) + " =");
    m_question->setVisible(!fault.needed.empty());
    m_status->say(settled.arguments.empty() || settled.arguments == given.arguments
                      ? QString()
                      : tr("Built as %1(%2)").arg(qs(settled.target), qs(shortened(settled.arguments, 200))));
}

} // namespace cairn
