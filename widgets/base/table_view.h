#pragma once

#include <QImage>
#include <QTableView>

#include <functional>

namespace cairn {

struct Cell {
    Cell(QString text = {}, QColor colour = {}) : text(std::move(text)), colour(colour) {}

    QString text;
    QColor colour;
    QImage image;
};

/// Rows that are made when they are looked at, so that a million cost no more than ten.
struct Rows {
    QStringList headings;
    std::int64_t count = 0;
    std::function<Cell(std::int64_t row, int column)> cell;

    static Rows of(QStringList headings, std::vector<std::vector<Cell>> cells);
};

class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRows(Rows rows);
    const Rows& rows() const { return m_rows; }
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Rows m_rows;
};

/// A read-only table, selected by row.
class TableView : public QTableView {
    Q_OBJECT

public:
    explicit TableView(const QString& name);

    void setRows(Rows rows);
    /// -1 for none.
    int currentRow() const { return currentIndex().row(); }

signals:
    void rowChosen(int row);

protected:
    void changeEvent(QEvent* event) override;

private:
    void fitCells();

    RowsModel* m_model;
};

} // namespace cairn
