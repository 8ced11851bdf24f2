#pragma once

#include "core/analysis/prediction.h"
#include "widgets/base/job.h"

#include <QWidget>

class QPushButton;
class QScrollArea;

namespace cairn {

class Banner;
class Card;
class TableView;

/// Predictions for a file, or for one row as it is typed.
class PredictView : public QWidget {
    Q_OBJECT

public:
    PredictView();

    void setModel(std::shared_ptr<const LoadedModel> model);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void buildForm();
    void predictRow();
    void showProblem(const QString& problem);
    void predictFile(const Path& path, EmptyColumns empty = EmptyColumns::Refuse);
    void save(const Path& file);

    std::shared_ptr<const LoadedModel> m_model;
    std::shared_ptr<const Predictions> m_predictions;
    /// The file that those are for, and the last one that was asked for.
    Path m_input;
    Path m_asked;
    /// One for each of the model's columns.
    std::vector<std::function<Value()>> m_cells;
    QScrollArea* m_form;
    Card* m_answer;
    QPushButton* m_save;
    Banner* m_unlike;
    Banner* m_status;
    TableView* m_table;
    Job m_rowJob;
    Job m_fileJob;
};

} // namespace cairn
