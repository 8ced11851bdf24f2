#include "widgets/experiment/split_bar.h"

#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/draft.h"

#include <QMenu>

namespace cairn {
namespace {

using Kind = SplitRule::Kind;

std::vector<SplitRule> rulesToOffer(const Dataset* data, const SplitRule& chosen) {
    std::vector<SplitRule> rules{{Kind::Auto}, {Kind::Random}};
    if (data && !data->preprocessing.classes.empty())
        rules.push_back({Kind::Class});
    if (data && data->splitChoice.timeLine)
        rules.push_back({Kind::Time, data->splitChoice.timeLine->column});
    if (data && data->splitChoice.subjects)
        rules.push_back({Kind::Group, data->splitChoice.subjects->column});
    if (std::ranges::count(rules, chosen) == 0)
        rules.push_back(chosen);
    return rules;
}

} // namespace

SplitBar::SplitBar(Draft& draft)
    : m_draft(draft), m_buttons(row({})), m_reason(named(paragraph(), tr("Why this split"))) {
    m_reason->setForegroundRole(QPalette::PlaceholderText);
    setLayout(column({row({new QLabel(tr("Split")), m_buttons, Spring()}), m_reason}));
    connect(&draft, &Draft::dataChanged, this, &SplitBar::showSplit);
    showSplit();
}

QString SplitBar::titleOf(const SplitRule& rule) {
    const QString column = asButtonText(qs(shortened(rule.column, 20)));
    switch (rule.kind) {
    case Kind::Auto:
        return tr("Automatic");
    case Kind::Random:
        return tr("At random");
    case Kind::Class:
        return tr("By class");
    case Kind::Time:
        return tr("In time: %1").arg(column);
    case Kind::Group:
        break;
    }
    return tr("By group: %1").arg(column);
}

void SplitBar::showSplit() {
    const Draft::Data& data = m_draft.data();
    setVisible(data.source.has_value());
    m_reason->setText(data.dataset ? qs(data.dataset->splitChoice.reason) : QString());
    clearLayout(m_buttons);
    for (const SplitRule& rule : rulesToOffer(data.dataset.get(), data.spec.splitBy)) {
        QPushButton* option = button(titleOf(rule), {}, this, [=, this] { choose(rule); });
        option->setCheckable(true);
        option->setAutoExclusive(true);
        option->setChecked(rule == data.spec.splitBy);
        m_buttons->addWidget(option);
    }
    addOtherColumns();
}

void SplitBar::addOtherColumns() {
    constexpr int mostColumns = 100;
    const Draft::Data& data = m_draft.data();
    if (data.profile.columns.empty())
        return;
    auto* other = new QPushButton(tr("Other"));
    other->setMenu(new QMenu(other));
    QMenu* const times = other->menu()->addMenu(tr("In time"));
    QMenu* const groups = other->menu()->addMenu(tr("By group"));
    for (const ColumnProfile& column : data.profile.columns) {
        const auto offer = [&](QMenu* menu, Kind kind) {
            if (menu->actions().size() < mostColumns && (!data.dataset || column.name != data.dataset->spec.target))
                menu->addAction(asButtonText(qs(shortened(column.name, 60))), this,
                                [rule = SplitRule{kind, column.name}, this] { choose(rule); });
        };
        if (column.kind == ColumnKind::Date || column.kind == ColumnKind::Number)
            offer(times, Kind::Time);
        if (column.kind != ColumnKind::Empty)
            offer(groups, Kind::Group);
    }
    m_buttons->addWidget(other);
}

void SplitBar::choose(const SplitRule& rule) {
    Experiment edited = m_draft.experiment();
    edited.data.splitBy = rule;
    edited.data.copiesTogether.reset();
    m_draft.change(edited);
}

} // namespace cairn
