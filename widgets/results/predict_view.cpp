#include "widgets/results/predict_view.h"

#include "core/analysis/evaluation.h"
#include "core/base/lists.h"
#include "widgets/base/banner.h"
#include "widgets/base/card.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/example_rows.h"

#include <QComboBox>
#include <QDateEdit>
#include <QFormLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QSplitter>

namespace cairn {

PredictView::PredictView()
    : m_form(new QScrollArea),
      m_answer(new Card(colours::good)),
      m_unlike(new Banner(false)),
      m_status(new Banner),
      m_table(new TableView(tr("Predictions"))) {
    m_form->setWidgetResizable(true);
    m_form->setFrameShape(QFrame::NoFrame);
    m_save = button(tr("Save as CSV…"), {}, this, [this] {
        askWhereToSave(this, "predictions", tr("CSV (*.csv)"), [this](const Path& file) { save(file); });
    });
    QPushButton* choose =
        emphasised(button(tr("Predict a file…"), tr("Its columns may come in any order, and it needs no target."), this,
                          [this] { askForData(this, [this](const Path& path) { predictFile(path); }); }));
    setLayout(
        column({splitter(Qt::Horizontal, {{holding(column({m_answer, m_unlike, m_form})), 2},
                                          {holding(column({row({choose, m_save, Spring()}), m_status, m_table})), 3}})},
               8));
    m_status->watch(m_fileJob);
    connect(&m_fileJob, &Job::failed, this, [this](const QString& message, const std::exception_ptr& cause) {
        if (failedWith<EmptyColumn>(cause))
            m_status->say(Banner::Tone::Error, message,
                          {{tr("Fill it in"), [this] { predictFile(m_asked, EmptyColumns::Fill); }}});
    });
    connect(&m_rowJob, &Job::failed, this, &PredictView::showProblem);
}

void PredictView::setModel(std::shared_ptr<const LoadedModel> model) {
    m_model = std::move(model);
    m_fileJob.cancel();
    m_rowJob.cancel();
    m_table->setRows({});
    m_status->hide();
    m_save->setEnabled(false);
    m_cells.clear();
    m_form->parentWidget()->setVisible(!m_model->preprocessing.columns.empty());
    if (isVisible())
        buildForm();
}

void PredictView::showEvent(QShowEvent*) {
    if (m_model && m_cells.empty())
        buildForm();
}

void PredictView::buildForm() {
    constexpr std::size_t mostFields = 300;
    const std::vector<InputColumn>& columns = m_model->preprocessing.columns;
    if (columns.empty() || columns.size() > mostFields)
        return m_form->parentWidget()->hide();
    const QDate epoch(1970, 1, 1);
    auto* form = new QFormLayout;
    for (const InputColumn& column : columns) {
        QWidget* editor = nullptr;
        if (column.kind == ColumnKind::Category) {
            QComboBox* box = choice({}, {}, this, [this](int) { predictRow(); });
            for (const std::string& level : column.levels)
                box->addItem(qs(level));
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
            m_cells.emplace_back([box] { return Value(box->currentText().toStdString()); });
            editor = box;
        } else if (column.kind == ColumnKind::Date) {
            auto* date = new QDateEdit(epoch.addDays(std::llround(column.fill)));
            connect(date, &QDateEdit::dateChanged, this, &PredictView::predictRow);
            m_cells.emplace_back([=] { return Value(epoch.daysTo(date->date())); });
            editor = date;
        } else {
            auto* line = new QLineEdit;
            line->setPlaceholderText(tr("%1 if empty").arg(scoreText(column.fill).remove(',')));
            connect(line, &QLineEdit::textEdited, this, &PredictView::predictRow);
            m_cells.emplace_back([line, name = column.name] {
                bool isNumber = false;
                const double number = line->text().toDouble(&isNumber);
                if (!isNumber && !line->text().trimmed().isEmpty())
                    throw Error(tr("%1 must be a number, such as 1250.5").arg(qs(name)).toStdString());
                return isNumber ? Value(number) : Value();
            });
            editor = line;
        }
        QLabel* label = paragraph(qs(column.name).left(30));
        label->setWordWrap(false);
        label->setMinimumWidth(0);
        form->addRow(label, named(editor, qs(column.name)));
    }
    m_form->setWidget(holding(form));
    predictRow();
}

void PredictView::predictRow() {
    std::vector<Value> cells;
    try {
        for (const auto& cell : m_cells)
            cells.push_back(cell());
    } catch (const Error& error) {
        m_rowJob.cancel();
        return showProblem(error.what());
    }
    m_rowJob.start(
        {},
        [cells, model = m_model](const Progress&) {
            return predict(*model, typedRow(model->preprocessing, cells), EmptyColumns::Fill);
        },
        [this](const Predictions& found) {
            m_answer->setAccent(colours::good);
            m_answer->setTexts(tr("Predicted %1").arg(qs(m_model->preprocessing.target)),
                               qs(formatOutcome(found.values[0], m_model->preprocessing)),
                               found.classes.empty() ? QString() : qs(formatPercent(found.confidences[0])));
            m_unlike->caution(found.caveats);
        });
}

void PredictView::showProblem(const QString& problem) {
    m_answer->setAccent(colours::bad);
    m_answer->setTexts(problem, "–");
}

void PredictView::predictFile(const Path& path, EmptyColumns empty) {
    m_asked = path;
    m_fileJob.start(
        tr("Predicting…"),
        [path, empty, model = m_model](const Progress& progress) {
            return std::make_shared<const Predictions>(
                predict(*model, readInputFor(*model, path, {}, progress.part(0, 2)), empty, progress.part(1, 2)));
        },
        [=, this](const std::shared_ptr<const Predictions>& found) {
            m_predictions = found;
            m_input = path;
            Rows lead{{tr("Prediction")}, found->input.rows(), [found, model = m_model](std::int64_t row, int column) {
                          return Cell(qs(column == 0 ? formatOutcome(found->values[row], model->preprocessing)
                                                     : formatPercent(found->confidences[row])),
                                      colours::good);
                      }};
            if (!found->classes.empty())
                lead.headings << tr("Probability");
            m_table->setRows(withExamples(lead, found->input, std::identity()));
            std::vector<std::string> lines = found->caveats;
            extend(lines, found->notes);
            m_status->say(found->caveats.empty() ? Banner::Tone::Note : Banner::Tone::Warning, linesText(lines));
            m_save->setEnabled(true);
        });
}

void PredictView::save(const Path& file) {
    m_fileJob.start(
        tr("Saving…"),
        [file, input = m_input, found = m_predictions, model = m_model](const Progress& progress) {
            savePredictions(file, *found, *model, input, progress);
            return tr("Saved %1 as %2.")
                .arg(countText(found->input.rows(), tr("%1 prediction"), tr("%1 predictions")), qs(file));
        },
        m_status->announcer());
}

} // namespace cairn
