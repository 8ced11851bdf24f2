#pragma once

#include <QWidget>

#include <optional>

namespace cairn {

/// One figure, large, under a title and beside a remark. A footnote says what to measure it against.
class Card : public QWidget {
    Q_OBJECT

public:
    explicit Card(const QColor& accent, const QString& tip = {});

    void setTexts(const QString& title, const QString& figure, const QString& remark = {});
    /// Once it has been called, the card keeps room for one.
    void setFootnote(const QString& footnote);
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
    std::optional<QString> m_footnote;
};

} // namespace cairn
