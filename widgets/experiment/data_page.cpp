#include "widgets/experiment/data_page.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_set.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/experiment/draft.h"
#include "widgets/experiment/example_rows.h"
#include "widgets/experiment/split_bar.h"
#include "widgets/plots/plot.h"

#include <QCheckBox>
#include <QComboBox>
#include <QListView>
#include <QSplitter>

namespace cairn {
namespace {

constexpr std::array editableKinds{ColumnKind::Number, ColumnKind::Category, ColumnKind::Date, ColumnKind::Identifier,
                                   ColumnKind::Text};

Chart countsChart(const QString& name, const std::vector<LabelCount>& bars, const ColumnProfile* numbers = nullptr) {
    Chart chart{name, QObject::tr("rows")};
    std::vector<std::int64_t> counts;
    for (const LabelCount& bar : std::span(bars).first(std::min<std::size_t>(bars.size(), 60))) {
        counts.push_back(bar.count);
        if (!numbers)
            chart.categories << qs(bar.label);
    }
    const auto inUnits = [&](double value) {
        return numbers->kind == ColumnKind::Date ? 1970 + value / 365.2425 : value;
    };
    chart.series = {{{},
                     colours::fit,
                     numbers ? binsTrace(counts, inUnits(numbers->least), inUnits(numbers->most))
                             : binsTrace(counts, -0.5, static_cast<double>(counts.size()) - 0.5),
                     Series::Style::Bars}};
    return chart;
}

Cell useOf(const ColumnProfile& column, const Dataset* data) {
    if (!data)
        return {};
    if (column.name == data->splitChoice.idColumn)
        return {QObject::tr("marks subjects"), colours::neutral};
    if (column.name == data->spec.target)
        return {QObject::tr("target"), colours::good};
    const std::vector<InputArray>& arrays = data->preprocessing.arrays;
    if (const auto array = std::ranges::find(arrays, column.name, &InputArray::name); array != arrays.end())
        return QObject::tr("input, %1")
            .arg(array->isPixels ? QObject::tr("pixels") : qs(dtypeName(array->field.dtype)));
    const auto input = std::ranges::find(data->preprocessing.columns, column.name, &InputColumn::name);
    return input == data->preprocessing.columns.end()
               ? Cell(QObject::tr("left out"), colours::neutral)
               : Cell(countText(input->width(), QObject::tr("%1 input"), QObject::tr("%1 inputs")));
}

/// Null unless the data is arrays.
const ArraySet* arraysOf(const Draft::Data& data) {
    return data.source ? data.source->main.arrays.get() : nullptr;
}

/// What data.kinds would have to say to make of an array what the network now gets.
std::optional<ColumnKind> kindOfInput(const std::string& array, const Dataset* data) {
    for (const InputArray& input : data ? std::span(data->preprocessing.arrays) : std::span<const InputArray>())
        if (input.name == array)
            return input.isFloat() ? ColumnKind::Number : ColumnKind::Category;
    return std::nullopt;
}

} // namespace

DataPage::DataPage(Draft& draft)
    : m_draft(draft),
      m_title(heading()),
      m_summary(caption()),
      m_balance(new QCheckBox(tr("Weigh the classes equally"))),
      m_notes(new Banner),
      m_columns(new TableView(tr("Columns"))),
      m_histogram(new Plot(tr("Histogram"))),
      m_leaveOut(new QCheckBox(tr("Leave out"))),
      m_rows(new TableView(tr("Rows"))),
      m_gallery(named(new QListView, tr("Images"))),
      m_thumbnails(new RowsModel(this)) {
    m_predict = button(tr("Predict this"), tr("Make this column the target."), this, [this] {
        if (const ColumnProfile* column = chosenColumn())
            m_draft.useTarget(column->name);
    });
    m_balance->setToolTip(
        asRichText(tr("Gives the loss weights under which a rare class counts as much as a common one.")));
    connect(m_balance, &QCheckBox::clicked, this, &DataPage::balanceClasses);
    connect(&draft, &Draft::changed, this,
            [this] { m_balance->setChecked(mentions(m_draft.experiment().recipe.loss, {"weight"})); });
    QStringList kinds;
    for (const ColumnKind kind : editableKinds)
        kinds << qs(kindName(kind));
    m_kind = choice(tr("Read this column as"), kinds, this, [this](int index) {
        editColumn([&](Experiment& edited, const std::string& column) {
            edited.data.table.kinds[column] = editableKinds[index];
        });
    });
    connect(m_leaveOut, &QCheckBox::clicked, this, [this](bool leave) {
        editColumn([&](Experiment& edited, const std::string& column) {
            std::erase(edited.data.ignore, column);
            if (leave)
                edited.data.ignore.push_back(column);
        });
    });
    m_gallery->setModel(m_thumbnails);
    m_gallery->setViewMode(QListView::IconMode);
    m_gallery->setMovement(QListView::Static);
    m_gallery->setResizeMode(QListView::Adjust);
    m_gallery->setGridSize({84, 72 + fontMetrics().height()});
    m_columnTools = holding(row({m_predict, m_kind, m_leaveOut, Spring()}));
    QWidget* top = splitter(Qt::Horizontal, {{m_columns, 5}, {holding(column({{m_histogram, 1}, m_columnTools})), 4}});
    setLayout(column({row({m_title, {m_summary, 1}, m_balance}),
                      new SplitBar(draft),
                      m_notes,
                      {splitter(Qt::Vertical, {{top, 1}, {holding(column({m_rows, m_gallery})), 1}}), 1}},
                     12));
    connect(m_columns, &TableView::rowChosen, this, &DataPage::showColumn);
    connect(&draft, &Draft::dataChanged, this, &DataPage::showData);
    m_notes->watch(draft.reading());
    showData();
}

const ColumnProfile* DataPage::chosenColumn() const {
    const std::vector<ColumnProfile>& columns = m_draft.data().profile.columns;
    const int index = m_columns->currentRow();
    return index >= 0 && index < std::ssize(columns) ? &columns[index] : nullptr;
}

void DataPage::balanceClasses(bool balance) {
    Experiment edited = m_draft.experiment();
    const Dataset& data = *m_draft.data().dataset;
    const NetworkReading& network = m_draft.network();
    if (balance && !(m_draft.networkIsCurrent() && network.loss)) {
        m_balance->setChecked(false);
        return m_notes->say(Banner::Tone::Error, m_draft.networkIsCurrent() ? qs(network.fault.message)
                                                                            : tr("The network is still being read."));
    }
    try {
        edited.recipe.loss = balance ? balancedLoss(*network.loss, data.rowsOfClasses(Split::Fit)) : "";
        m_draft.change(edited);
    } catch (const Error& error) {
        m_balance->setChecked(false);
        m_notes->say(Banner::Tone::Error, error.what());
    }
}

void DataPage::editColumn(const std::function<void(Experiment&, const std::string&)>& edit) {
    Experiment edited = m_draft.experiment();
    if (const ColumnProfile* column = chosenColumn())
        edit(edited, column->name);
    m_draft.change(edited);
}

void DataPage::showData() {
    const Draft::Data& data = m_draft.data();
    const bool hasColumns = !data.source || data.source->main.columns();
    m_title->setText(qs(Path(data.spec.source).filename()));
    m_summary->clear();
    std::vector<std::string> notes = data.dataset ? data.caveats : std::vector{data.problem};
    if (data.dataset)
        extend(notes, data.dataset->notes);
    m_notes->say(!data.dataset          ? Banner::Tone::Error
                 : data.caveats.empty() ? Banner::Tone::Note
                                        : Banner::Tone::Warning,
                 linesText(notes));
    m_balance->setVisible(data.dataset && !data.dataset->preprocessing.classes.empty());
    m_balance->setChecked(mentions(m_draft.experiment().recipe.loss, {"weight"}));
    if (const std::int64_t fit = data.dataset ? data.dataset->of(Split::Fit).rows : 0; fit > 0)
        m_summary->setText(tr("%1 to fit, %2 to validate, and %3 sealed for a test")
                               .arg(hasColumns ? countText(fit, tr("%1 row"), tr("%1 rows"))
                                               : countText(fit, tr("%1 image"), tr("%1 images")),
                                    countText(data.dataset->of(Split::Validation).rows),
                                    countText(data.dataset->of(Split::Test).rows)));
    for (QWidget* widget : std::initializer_list<QWidget*>{m_columns, m_columnTools, m_rows})
        widget->setVisible(hasColumns);
    m_gallery->setVisible(!hasColumns);
    m_histogram->resetView();
    if (hasColumns)
        showColumns();
    else
        showImages();
}

void DataPage::showColumns() {
    const Draft::Data& data = m_draft.data();
    const ArraySet* const arrays = arraysOf(data);
    std::vector<std::vector<Cell>> cells;
    int chosen = m_columns->model()->rowCount() == std::ssize(data.profile.columns) ? m_columns->currentRow() : -1;
    for (const ColumnProfile& column : data.profile.columns) {
        if (chosen < 0 && data.dataset && column.name == data.dataset->spec.target)
            chosen = static_cast<int>(cells.size());
        const Cell name(qs(column.name), column.warning.empty() ? QColor() : colours::bad);
        const Cell use = useOf(column, data.dataset.get());
        if (const StoredArray* array = arrays ? arrays->find(column.name) : nullptr)
            cells.push_back({name, qs(array->type), qs(formatShape(array->shape)), use});
        else
            cells.push_back(
                {name, qs(kindName(column.kind)), use, column.missing > 0 ? countText(column.missing) : QString()});
    }
    m_columns->setRows(Rows::of(arrays ? QStringList{tr("Array"), tr("Type"), tr("Shape"), tr("Use")}
                                       : QStringList{tr("Column"), tr("Kind"), tr("Use"), tr("Missing")},
                                std::move(cells)));
    m_histogram->setChart({});
    m_columns->setCurrentIndex(m_columns->model()->index(std::max(0, chosen), 0));
    QTimer::singleShot(0, m_columns, [this] { m_columns->scrollTo(m_columns->currentIndex()); });
    m_rows->setRows(data.source ? withExamples({{}, data.source->main.rows()}, data.source->main, std::identity())
                                : Rows());
}

void DataPage::showColumn(int index) {
    const Draft::Data& data = m_draft.data();
    if (index >= std::ssize(data.profile.columns))
        return;
    const ColumnProfile& column = data.profile.columns[index];
    const bool isTarget = data.dataset && column.name == data.dataset->spec.target;
    m_histogram->setChart(
        countsChart(qs(column.name), column.bars, column.kind == ColumnKind::Category ? nullptr : &column));
    m_histogram->resetView();
    m_predict->setEnabled(!isTarget && (column.kind == ColumnKind::Number || column.kind == ColumnKind::Category));
    m_kind->setCurrentText(qs(kindName(column.kind)));
    m_kind->setEnabled(!isBuiltin(data.spec.source));
    m_leaveOut->setEnabled(!isTarget);
    if (arraysOf(data)) {
        const std::optional<ColumnKind> kind = kindOfInput(column.name, data.dataset.get());
        m_kind->setCurrentText(qs(kindName(kind.value_or(column.kind))));
        m_kind->setEnabled(kind || data.spec.table.kinds.contains(column.name));
    }
    m_leaveOut->setChecked(std::ranges::count(data.spec.ignore, column.name) > 0);
}

void DataPage::showImages() {
    const std::shared_ptr<const ImageSet> images = m_draft.data().source->main.images;
    m_histogram->setChart(countsChart(tr("class"), m_draft.data().profile.classes));
    const std::int64_t shown = std::min<std::int64_t>(images->count, 300);
    // Folders list their images class by class, so a stride that is prime to most counts mixes them.
    m_thumbnails->setRows({{tr("Image")}, shown, [images, shown](std::int64_t place, int) {
                               const std::int64_t index =
                                   (shown < 300 ? place : place * 97 % shown) * images->count / shown;
                               Cell cell(qs(images->classes[images->labels[index]]));
                               cell.image = thumbnail(*images, index, 64);
                               return cell;
                           }});
}

} // namespace cairn
