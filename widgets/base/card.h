#pragma once

#include <QWidget>

namespace cairn {

/// One figure, large, between a title and a remark.
class Card : public QWidget {
    Q_OBJECT

public:
    explicit Card(const QColor& accent, const QString& tip = {});

    void setTexts(const QString& title, const QString& figure, const QString& remark = {});
    void setAccent(const QColor& accent) { m_accent = accent; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {90, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QColor m_accent;
    QString m_title;
    QString m_figure;
    QString m_remark;
};

} // namespace cairn
