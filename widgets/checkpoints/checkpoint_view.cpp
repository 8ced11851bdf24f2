#include "widgets/checkpoints/checkpoint_view.h"

#include "core/checkpoint/statistics.h"
#include "core/checkpoint/tree.h"
#include "widgets/base/banner.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/theme.h"
#include "widgets/checkpoints/value_tree.h"
#include "widgets/plots/heat_map.h"
#include "widgets/plots/plot.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSplitter>
#include <QTreeView>

namespace cairn {

CheckpointView::CheckpointView()
    : m_refusals(new Banner(false)),
      m_search(named(new QLineEdit, tr("Search"))),
      m_tree(named(new QTreeView, tr("Contents"))),
      m_model(new ValueTree(this)),
      m_name(heading({}, 1.1)),
      m_facts(paragraph()),
      m_heatMap(new HeatMap(tr("Tensor"))),
      m_plot(new Plot(tr("Values"))) {
    m_search->setPlaceholderText(tr("Search names and types"));
    m_search->setClearButtonEnabled(true);
    m_tree->setModel(m_model);
    m_tree->setUniformRowHeights(true);
    m_tree->setAlternatingRowColors(true);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->header()->setMinimumSectionSize(fontMetrics().averageCharWidth() * 11);
    m_tree->header()->setResizeContentsPrecision(200);
    for (const int column : {0, 1})
        m_tree->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    m_tree->header()->setMaximumSectionSize(fontMetrics().averageCharWidth() * 50);
    setLayout(
        column({m_refusals,
                {splitter(Qt::Horizontal,
                          {{holding(column({m_search, m_tree})), 1},
                           {holding(column({m_name, m_facts, {m_heatMap, 3}, {m_plot, 2}, {new QWidget, 0}})), 1}}),
                 1}}));
    connect(m_search, &QLineEdit::textChanged, this, &CheckpointView::search);
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this, &CheckpointView::showValue);
    connect(&m_measuring, &Job::failed, m_facts, &QLabel::setText);
}

void CheckpointView::setCheckpoint(const Checkpoint& checkpoint) {
    m_root = checkpoint.root;
    std::vector<std::string> lines = checkpoint.notes;
    if (!checkpoint.refusals.empty())
        lines.push_back(
            tr("torch.load would refuse this file. Cairn has read these as data, and run none of them:").toStdString());
    for (const Refusal& refusal : checkpoint.refusals)
        lines.push_back(refusal.name + ": " + refusal.reason);
    m_refusals->say(checkpoint.refusals.empty() ? Banner::Tone::Note : Banner::Tone::Warning, linesText(lines));
    m_search->clear();
    search();
}

void CheckpointView::search() {
    m_searching.start(
        {},
        [root = m_root, text = m_search->text().toStdString()](const Progress& progress) {
            return std::pair(rowsOf(root, text, progress), findCurves(root));
        },
        [this](std::pair<NamedValues, std::vector<StoredCurve>> found) {
            m_curves = std::move(found.second);
            m_model->setRoots(found.first);
            // Open the way to the first tensor that is worth a picture, unless there are curves to show.
            QModelIndex first;
            for (int row = 0; row < std::min(m_model->rowCount(), 200) && !first.isValid(); ++row) {
                const QModelIndex top = m_model->index(row, 0);
                for (const QModelIndex& index :
                     {top, m_model->index(0, 0, top), m_model->index(0, 0, m_model->index(0, 0, top))})
                    if (const Array* tensor = m_model->valueAt(index).getIf<Array>();
                        tensor && tensor->size() > 1 && !first.isValid())
                        first = index;
            }
            m_tree->scrollTo(first);
            m_tree->scrollToTop();
            if (first.isValid() && (m_curves.empty() || !m_search->text().isEmpty()))
                m_tree->setCurrentIndex(first);
            else
                showValue({});
        });
}

void CheckpointView::showValue(const QModelIndex& index) {
    const std::string path = m_model->pathAt(index);
    const Value value = index.isValid() ? m_model->valueAt(index) : m_root;
    m_name->setText(path.empty() ? tr("The whole file") : qs(path));
    m_measuring.cancel();
    if (const Array* tensor = value.getIf<Array>();
        tensor && std::ranges::count(m_curves, path, &StoredCurve::name) == 0)
        return showTensor(qs(path), *tensor);
    m_heatMap->hide();
    showCurves(path);
    m_measuring.start(
        {},
        [value](const Progress&) {
            std::int64_t values = 0;
            double bytes = 0;
            const StateDict tensors = allTensors(value);
            for (const NamedArray& tensor : tensors) {
                values += tensor.array.size();
                bytes += static_cast<double>(tensor.array.byteSize());
            }
            const QString inert =
                value.getIf<Object>()
                    ? tr("%1, shown as data. Cairn never imports or calls it.\n").arg(qs(typeName(value)))
                    : QString();
            return inert +
                   (!tensors.empty()
                        ? QStringList{countText(std::ssize(tensors), tr("%1 tensor"), tr("%1 tensors")),
                                      countText(values, tr("%1 value"), tr("%1 values")), qs(formatBytes(bytes))}
                              .join(", ")
                        : qs(value.getIf<std::string>() ? value.text().substr(0, 1500) : summary(value)));
        },
        [this](const QString& text) { m_facts->setText(text); });
}

void CheckpointView::showCurves(const std::string& path) {
    Chart chart{.xLabel = tr("position in the list"), .yLabel = tr("value"), .countsTo = 1};
    for (const StoredCurve& curve : m_curves) {
        if (!path.empty() && curve.name != path && !curve.name.starts_with(path + '.'))
            continue;
        auto trace = std::make_shared<Trace>();
        for (const double value : curve.values)
            trace->append(static_cast<double>(trace->x.size() + 1), value);
        chart.series.push_back({qs(curve.name), seriesColour(chart.series.size()), trace});
    }
    m_plot->setVisible(!chart.series.empty());
    m_plot->setChart(std::move(chart));
    m_plot->resetView();
}

void CheckpointView::showTensor(const QString& name, const Array& tensor) {
    m_facts->setText(tr("Reading %1…").arg(qs(formatBytes(static_cast<double>(tensor.byteSize())))));
    m_measuring.start(
        {},
        [tensor](const Progress& progress) {
            const Statistics found = statisticsOf(tensor, progress);
            const auto bins = std::isnan(found.min) ? std::vector<std::int64_t>()
                                                    : histogramOf(tensor, found.min, found.max, 48, progress);
            return std::tuple(found, bins, gridOf(tensor, nullptr, progress));
        },
        [=, this](std::tuple<Statistics, std::vector<std::int64_t>, TensorGrid> measured) {
            auto& [found, bins, grid] = measured;
            QString facts =
                tr("%1 of %2. From %3 to %4, with mean %5 and standard deviation %6; %7.")
                    .arg(countText(found.count, tr("%1 value"), tr("%1 values")), qs(dtypeName(tensor.dtype())),
                         scoreText(found.min), scoreText(found.max), scoreText(found.mean), scoreText(found.deviation),
                         countText(found.zeros, tr("%1 zero"), tr("%1 zeros")));
            facts += found.nans + found.infinities == 0 ? tr(" No NaN.")
                                                        : tr("\n⚠ %1 NaN and %2 infinite, shown in magenta.")
                                                              .arg(countText(found.nans), countText(found.infinities));
            m_facts->setText(facts);
            const double limit = grid.largestMagnitude();
            m_heatMap->setContent({qs(formatShape(tensor.shape())), std::move(grid), limit});
            m_plot->setChart(
                {name, tr("count"), {{{}, colours::fit, binsTrace(bins, found.min, found.max), Series::Style::Bars}}});
            m_plot->resetView();
            m_heatMap->setVisible(found.count > 1);
            m_plot->setVisible(found.count > 1);
        });
}

} // namespace cairn
