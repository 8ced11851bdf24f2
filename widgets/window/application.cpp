#include "widgets/window/application.h"

#include "core/platform/message.h"
#include "widgets/base/style.h"
#include "widgets/window/menus.h"

#include <QIcon>
#include <QLocale>
#include <QMessageBox>

namespace cairn {

Application::Application(int& argc, char** argv) : QApplication(argc, argv) {
    setOrganizationName("Cairn");
    setApplicationName("Cairn");
    setDesktopFileName("org.cairn.Cairn");
    setWindowIcon(QIcon(":/resources/icons/cairn.svg"));
    setStyle(new Style);
    applySavedTheme();
    if (m_translator.load(QLocale(), "cairn", "_", applicationDirPath() + "/../share/cairn/translations"))
        installTranslator(&m_translator);
}

bool Application::notify(QObject* receiver, QEvent* event) {
    try {
        return QApplication::notify(receiver, event);
    } catch (const std::exception& error) {
        const auto show = [this, message = QString::fromStdString(messageOf(error))] {
            if (m_failure)
                return;
            auto* box = new QMessageBox(QMessageBox::Warning, tr("That did not work"), message, QMessageBox::Close,
                                        activeWindow());
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
            m_failure = box;
        };
        QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
        return true;
    }
}

} // namespace cairn
