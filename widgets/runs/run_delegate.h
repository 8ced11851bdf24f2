#pragma once

#include <QStyledItemDelegate>

namespace cairn {

class Library;

/// Draws a run in the list: its name, a small curve, its best score and its state.
class RunDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    RunDelegate(const Library& library, QObject* parent) : QStyledItemDelegate(parent), m_library(library) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const Library& m_library;
};

} // namespace cairn
