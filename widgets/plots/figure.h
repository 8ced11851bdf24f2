#pragma once

#include "core/platform/file.h"

#include <QWidget>

namespace cairn {

/// A picture of numbers, which its context menu saves as PNG, SVG, PDF or CSV.
class Figure : public QWidget {
    Q_OBJECT

public:
    explicit Figure(const QString& name);

    /// In the format that the name ends in. Throws an Error.
    void save(const Path& file);
    void askToSave();
    QSize minimumSizeHint() const override { return {110, 100}; }

protected:
    /// The whole figure, at the widget's size.
    virtual void draw(QPainter& painter, bool asVectors) = 0;
    virtual std::string numbersAsCsv() const = 0;
    void paintEvent(QPaintEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
};

} // namespace cairn
