#include "widgets/base/table_view.h"

#include "widgets/base/strings.h"

#include <QEvent>
#include <QHeaderView>

namespace cairn {

Rows Rows::of(QStringList headings, std::vector<std::vector<Cell>> cells) {
    const std::int64_t count = std::ssize(cells);
    return {std::move(headings), count, [cells = std::move(cells)](std::int64_t row, int column) {
                return column < std::ssize(cells[row]) ? cells[row][column] : Cell();
            }};
}

void RowsModel::setRows(Rows rows) {
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    // A header view adds up its sections' heights in an int.
    constexpr std::int64_t mostRows = 10'000'000;
    return parent.isValid() ? 0 : static_cast<int>(std::min(m_rows.count, mostRows));
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.headings.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != Qt::ForegroundRole &&
                             role != Qt::DecorationRole))
        return {};
    const Cell cell = m_rows.cell(index.row(), index.column());
    if (role == Qt::ForegroundRole)
        return cell.colour.isValid() ? QVariant(cell.colour) : QVariant();
    if (role == Qt::DecorationRole)
        return cell.image.isNull() ? QVariant() : QVariant(cell.image);
    return role == Qt::DisplayRole ? cell.text : cell.text.size() > 20 ? asRichText(cell.text) : QString();
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_rows.headings.value(section) : QVariant();
}

TableView::TableView(const QString& name) : m_model(new RowsModel(this)) {
    QTableView::setModel(m_model);
    setAccessibleName(name);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& now) {
        if (now.isValid())
            emit rowChosen(now.row());
    });
}

void TableView::setRows(Rows rows) {
    m_model->setRows(std::move(rows));
    fitCells();
}

void TableView::changeEvent(QEvent* event) {
    QTableView::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        fitCells();
}

void TableView::fitCells() {
    const Rows& rows = m_model->rows();
    // Columns are sized by their first rows, and a very wide table's later columns by their headings alone.
    const QFontMetrics metrics = fontMetrics();
    int height = metrics.height() + 8;

    for (int column = 0; column < std::min<qsizetype>(rows.headings.size(), 200); ++column) {
        int width = metrics.horizontalAdvance(rows.headings[column]);
        for (std::int64_t row = 0; row < std::min<std::int64_t>(rows.count, column < 16 ? 30 : 0); ++row) {
            const Cell cell = rows.cell(row, column);
            width = std::max(width, metrics.horizontalAdvance(cell.text.left(50)) + cell.image.width());
            height = std::max(height, cell.image.height() + 4);
        }
        setColumnWidth(column, width + 16);
    }
    verticalHeader()->setDefaultSectionSize(height);
}

} // namespace cairn
