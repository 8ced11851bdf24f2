#include "widgets/window/manual.h"

#include "widgets/base/layouts.h"
#include "widgets/base/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace cairn {
namespace {

constexpr int pictureWidth = 720;

QStringList pageNames() {
    return {
        "guide.md",        "experiments.md", "source.md",  "tables.md",      "images.md",      "arrays.md",
        "splits.md",       "scores.md",      "runs.md",    "loading.md",     "python.md",      "checkpoint-formats.md",
        "command-line.md", "sweeps.md",      "lessons.md", "performance.md", "architecture.md"};
}

class PageView : public QTextBrowser {
public:
    PageView() {
        setOpenExternalLinks(true);
        document()->setDocumentMargin(16);
    }

protected:
    QVariant loadResource(int type, const QUrl& name) override {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return resource;
        QImage picture = QImage::fromData(resource.toByteArray())
                             .scaledToWidth(qRound(pictureWidth * devicePixelRatioF()), Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
        return picture;
    }

    void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override {
        QTextBrowser::doSetSource(url, type);
        for (QTextFrame* frame : document()->rootFrame()->childFrames())
            if (auto* table = qobject_cast<QTextTable*>(frame))
                restyle(*table);
        QTextBlockFormat wrapping;
        wrapping.setNonBreakableLines(false);
        QTextCursor whole(document());
        whole.select(QTextCursor::Document);
        whole.mergeBlockFormat(wrapping);
        spaceOut();
        // Qt's Markdown gives headings no anchors.
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
            if (block.blockFormat().headingLevel() > 0 && block.text().toLower().replace(' ', '-') == url.fragment())
                verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
    }

private:
    /// Qt's Markdown leaves no room above headings, or around code.
    void spaceOut() {
        const auto isCode = [](const QTextBlock& block) {
            return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
        };
        for (QTextBlock block = document()->begin().next(); block.isValid(); block = block.next()) {
            QTextBlockFormat format = block.blockFormat();
            if (format.headingLevel() > 0) {
                format.setTopMargin(18);
            } else if (isCode(block)) {
                format.setBackground(withAlpha(colours::neutral, 0.12));
                format.setTopMargin(isCode(block.previous()) ? 0 : 8);
                format.setBottomMargin(isCode(block.next()) ? 0 : 8);
            }
            QTextCursor(block).setBlockFormat(format);
        }
    }
    static void restyle(QTextTable& table) {
        QTextTableFormat format = table.format();
        format.setBorderCollapse(true);
        format.setBorderBrush(withAlpha(colours::neutral, 0.4));
        format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        format.setBorder(1);
        format.setCellPadding(5);
        format.setTopMargin(8);
        format.setBottomMargin(8);
        table.setFormat(format);
    }
};

} // namespace

Manual::Manual(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Cairn's manual"));
    auto* contents = named(new QListWidget, tr("Contents of the manual"));
    auto* page = named(new PageView, tr("Page of the manual"));
    for (const QString& name : pageNames()) {
        QFile file(":/docs/" + name);
        file.open(QIODevice::ReadOnly);
        contents->addItem(QString(file.readLine()).mid(2).trimmed());
    }
    contents->setSpacing(2);
    contents->setFixedWidth(contents->sizeHintForColumn(0) + 24);
    connect(contents, &QListWidget::currentRowChanged, page, [page](int row) {
        if (page->source().fileName() != pageNames()[row])
            page->setSource("qrc:/docs/" + pageNames()[row]);
    });
    connect(page, &QTextBrowser::sourceChanged, contents, [contents](const QUrl& url) {
        contents->setCurrentRow(static_cast<int>(pageNames().indexOf(url.fileName())));
    });
    auto* wanted = named(new QLineEdit, tr("Find in this page"));
    wanted->setPlaceholderText(tr("Find in this page"));
    connect(wanted, &QLineEdit::returnPressed, page, [=] {
        if (page->find(wanted->text()))
            return;
        page->moveCursor(QTextCursor::Start);
        page->find(wanted->text());
    });
    new QShortcut(QKeySequence::Find, this, wanted, [=] { wanted->setFocus(); });
    setLayout(row({contents, column({page, wanted})}, 8));
    resize(QSize(contents->width() + pictureWidth + 90, 760).boundedTo(screen()->availableSize() * 0.92));
    contents->setCurrentRow(0);
}

} // namespace cairn
