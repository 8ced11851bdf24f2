#include "widgets/results/weights_view.h"

#include "core/checkpoint/statistics.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/base/table_view.h"
#include "widgets/base/theme.h"
#include "widgets/plots/heat_map.h"
#include "widgets/plots/plot.h"

#include <QSplitter>

namespace cairn {
namespace {

struct Pictures {
    std::array<HeatMap::Content, 3> maps;
    Chart histograms;
};

Pictures picturesOf(const TensorDiff& tensor, const Progress& progress) {
    const std::array sides{tensor.a, tensor.b};
    Pictures pictures{{{{"A"}, {"B"}, {"B − A"}}}, {qs(tensor.name), QObject::tr("count")}};
    double limit = 0;
    for (std::size_t side = 0; side < 2; ++side) {
        if (sides[side])
            pictures.maps[side].grid = gridOf(*sides[side], nullptr, progress);
        limit = std::max<double>(limit, pictures.maps[side].grid.largestMagnitude());
    }
    if (tensor.comparable())
        pictures.maps[2].grid = gridOf(*tensor.b, &*tensor.a, progress);
    for (HeatMap::Content& map : pictures.maps)
        map.limit = limit;
    for (std::size_t side = 0; side < 2; ++side)
        if (sides[side])
            pictures.histograms.series.push_back(
                {pictures.maps[side].title, withAlpha(seriesColour(side), 0.55),
                 binsTrace(histogramOf(*sides[side], -limit, limit, 49, progress), -limit, limit),
                 Series::Style::Bars});
    return pictures;
}

} // namespace

WeightsView::WeightsView()
    : m_table(new TableView(tr("Tensors by change"))),
      m_maps{new HeatMap(tr("Tensor in A")), new HeatMap(tr("Tensor in B")), new HeatMap(tr("Difference"))},
      m_histograms(new Plot(tr("Histograms"))) {
    HeatMap::link({m_maps.begin(), m_maps.end()});
    setLayout(column({splitter(Qt::Vertical, {{splitter(Qt::Horizontal, {{m_table, 6}, {m_histograms, 5}}), 4},
                                              {holding(row({m_maps[0], m_maps[1], m_maps[2]})), 5}})},
                     8));
    connect(m_table, &TableView::rowChosen, this, [this](int row) { showTensor(m_ranked[row]); });
}

void WeightsView::setDiff(const WeightDiff& diff) {
    m_ranked = diff.ranked();
    m_table->setRows({{tr("Tensor"), tr("Change"), tr("Norm of B − A"), tr("Largest"), tr("Cosine")},
                      std::ssize(m_ranked),
                      [tensors = m_ranked](std::int64_t row, int column) {
                          const TensorDiff& tensor = tensors[row];
                          if (column == 0)
                              return Cell(qs(tensor.name));
                          if (!tensor.comparable() || tensor.identical)
                              return Cell(column > 1         ? QString()
                                          : tensor.identical ? tr("identical")
                                          : !tensor.a        ? tr("only in B")
                                          : !tensor.b        ? tr("only in A")
                                                             : tr("other shape"),
                                          colours::neutral);
                          return Cell(column == 1 ? qs(formatPercent(tensor.relative))
                                                  : scoreText(column == 2   ? tensor.norm
                                                              : column == 3 ? tensor.largest
                                                                            : tensor.cosine));
                      }});
    auto chosen = std::ranges::find(m_ranked, m_selected, &TensorDiff::name);
    if (chosen == m_ranked.end())
        chosen = std::ranges::find_if(m_ranked, [](const TensorDiff& tensor) {
            return tensor.a && tensor.a->shape().size() > 1 && tensor.a->shape()[0] > 1;
        });
    m_table->setCurrentIndex(
        m_table->model()->index(chosen == m_ranked.end() ? 0 : static_cast<int>(chosen - m_ranked.begin()), 0));
}

void WeightsView::showTensor(const TensorDiff& tensor) {
    const bool isSame = std::exchange(m_selected, tensor.name) == tensor.name;
    m_drawing.start(
        {}, [tensor](const Progress& progress) { return picturesOf(tensor, progress); },
        [this](Pictures pictures) {
            for (std::size_t i = 0; i < m_maps.size(); ++i)
                m_maps[i]->setContent(std::move(pictures.maps[i]));
            m_histograms->setChart(std::move(pictures.histograms));
        },
        isSame ? Job::Urgency::Follow : Job::Urgency::Replace);
}

} // namespace cairn
