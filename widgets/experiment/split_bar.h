#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace cairn {

class Draft;
struct SplitRule;

/// How the draft's rows are split and why, under a button for each other way that suits them.
class SplitBar : public QWidget {
    Q_OBJECT

public:
    explicit SplitBar(Draft& draft);

private:
    void showSplit();
    void addOtherColumns();
    void choose(const SplitRule& rule);
    static QString titleOf(const SplitRule& rule);

    Draft& m_draft;
    QBoxLayout* m_buttons;
    QLabel* m_reason;
};

} // namespace cairn
