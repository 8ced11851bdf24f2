#pragma once

#include <QWidget>

#include <functional>

class QCheckBox;
class QComboBox;
class QLabel;
class QListView;
class QPushButton;

namespace cairn {

class Banner;
class Draft;
class Plot;
class RowsModel;
class TableView;
struct ColumnProfile;
struct Experiment;

/// What Cairn reads in the draft's data, and what it will do with each column or array.
class DataPage : public QWidget {
    Q_OBJECT

public:
    explicit DataPage(Draft& draft);

private:
    void showData();
    void showColumns();
    void showColumn(int index);
    void showImages();
    const ColumnProfile* chosenColumn() const;
    void balanceClasses(bool balance);
    void editColumn(const std::function<void(Experiment&, const std::string& column)>& edit);

    Draft& m_draft;
    QLabel* m_title;
    QLabel* m_summary;
    QCheckBox* m_balance;
    Banner* m_notes;
    TableView* m_columns;
    Plot* m_histogram;
    QPushButton* m_predict;
    QComboBox* m_kind;
    QCheckBox* m_leaveOut;
    QWidget* m_columnTools;
    TableView* m_rows;
    QListView* m_gallery;
    RowsModel* m_thumbnails;
};

} // namespace cairn
