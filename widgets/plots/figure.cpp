#include "widgets/plots/figure.h"

#include "core/base/error.h"
#include "core/platform/message.h"
#include "core/run/storage/expendable.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/files_in_use.h"
#include "widgets/base/strings.h"

#include <QAction>
#include <QApplication>
#include <QBuffer>
#include <QFocusEvent>
#include <QFocusFrame>
#include <QMessageBox>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace cairn {

Figure::Figure(const QString& name) {
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    addAction(tr("Save as a picture or CSV…"), this, &Figure::askToSave);
}

void Figure::save(const Path& file) {
    requireExpendable(file, filesInUse(this));
    const std::string ending = lowercased(file.extension().string());
    if (ending == ".csv")
        return replaceFile(file, numbersAsCsv());
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    const auto drawOn = [&](QPaintDevice& device, bool asVectors) {
        QPainter painter(&device);
        painter.setFont(font());
        draw(painter, asVectors);
    };
    if (ending == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setSize(size());
        svg.setViewBox(rect());
        svg.setResolution(logicalDpiX());
        drawOn(svg, true);
    } else if (ending == ".pdf") {
        QPdfWriter pdf(&bytes);
        pdf.setResolution(logicalDpiX());
        pdf.setPageLayout({QPageSize(QSizeF(size()) / logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch),
                           QPageLayout::Portrait,
                           {}});
        drawOn(pdf, true);
    } else if (ending == ".png") {
        QImage image(size() * 2, QImage::Format_RGB32);
        image.setDevicePixelRatio(2);
        drawOn(image, false);
        image.save(&bytes, "PNG");
    } else {
        throw Error(file.string(), " must end in .png, .svg, .pdf or .csv.");
    }
    replaceFile(file, std::string_view(bytes.data().constData(), bytes.data().size()));
}

void Figure::askToSave() {
    askWhereToSave(this, accessibleName(), tr("PNG (*.png);;SVG (*.svg);;PDF (*.pdf);;The numbers (*.csv)"),
                   [this](const Path& file) {
                       try {
                           save(file);
                       } catch (const std::exception& error) {
                           QMessageBox::warning(this, tr("Not saved"), asRichText(qs(messageOf(error))));
                       }
                   });
}

void Figure::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    draw(painter, false);
}

void Figure::focusInEvent(QFocusEvent* event) {
    if (event->reason() != Qt::TabFocusReason && event->reason() != Qt::BacktabFocusReason)
        return;
    auto* frame = new QFocusFrame(this);
    frame->setWidget(this);
    connect(this, &QObject::destroyed, frame, &QObject::deleteLater);
    connect(qApp, &QApplication::focusChanged, frame, [this, frame](QWidget*, const QWidget* now) {
        if (now != this)
            frame->deleteLater();
    });
}

} // namespace cairn
