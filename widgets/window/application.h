#pragma once

#include <QApplication>
#include <QPointer>
#include <QTranslator>

namespace cairn {

/// Cairn's name, look and language.
class Application : public QApplication {
    Q_OBJECT

public:
    Application(int& argc, char** argv);

    /// A failure that no page has caught is shown, and does not end the run that may be training.
    bool notify(QObject* receiver, QEvent* event) override;

private:
    QTranslator m_translator;
    QPointer<QWidget> m_failure;
};

} // namespace cairn
