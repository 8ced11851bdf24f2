#include "tests/support/fixtures.h"
#include "widgets/plots/heat_map.h"
#include "widgets/plots/plot.h"

#include <QApplication>

using namespace cairn;

class PlotTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<Trace> flat(int points) {
        auto trace = std::make_shared<Trace>();
        for (int i = 0; i < points; ++i)
            trace->append(i, 1);
        return trace;
    }

    static void show(QWidget& figure) {
        figure.resize(600, 400);
        figure.show();
        QTest::qWait(50);
    }

private slots:
    void cutsALineToTheAxes() {
        const Frame frame{.area = {0, 0, 100, 100}};
        QStringList parts;
        for (const QPointF point :
             frame.cut({{0, -50}, {10, 50}, {20, 60}, {30, NAN}, {40, -100}, {70, 200}, {90, 300}}))
            parts << (std::isnan(point.y()) ? "|" : QString("%1,%2").arg(point.x()).arg(point.y()));
        QCOMPARE(parts.join(' '), "| 5,0 10,50 20,60 | | 50,0 60,100 | |");
    }
    void keepsAOnePointSpike_data() {
        QTest::addColumn<int>("points");
        for (const int points : {50, 1000, 1'000'000})
            QTest::addRow("%d", points) << points;
    }

    void keepsAOnePointSpike() {
        const QFETCH(int, points);
        const auto trace = flat(points);
        const int at = points / 3;
        trace->y[at] = 5;
        trace->y[at + 2] = NAN;
        trace->y[at + 4] = INFINITY;
        Plot plot("plot");
        plot.setChart({"x", "y", {{"loss", Qt::red, trace}}});
        show(plot);
        const QImage image = plot.grab().toImage();
        const auto isInked = [&](double x, double y) {
            const QPoint place = plot.placeOf(x, y);
            return std::ranges::any_of(std::array{-1, 0, 1}, [&](int aside) {
                return image.pixelColor(place.x() + aside, place.y()).green() < 100;
            });
        };
        QVERIFY(isInked(at, 4.9));
        QVERIFY(isInked(0.8 * points, 1));
        QVERIFY(!isInked(0.8 * points, 4.9));
    }

    void zoomsAndGoesLogarithmic() {
        Plot plot("plot");
        plot.setChart({"x", "y", {{"loss", Qt::red, traceOf({1, 2, 3, 4}, {100, 10, 1, 0})}}});
        show(plot);
        plot.setLogarithmic(true);
        QVERIFY(std::abs(plot.placeOf(2, 10).y() * 2 - plot.placeOf(1, 100).y() - plot.placeOf(3, 1).y()) <= 2);
        const int before = plot.placeOf(1, 1).x();
        QTest::keyClick(&plot, Qt::Key_Plus);
        plot.setChart(plot.chart());
        QVERIFY(plot.placeOf(1, 1).x() < before);
        QTest::keyClick(&plot, Qt::Key_0);
        QCOMPARE(plot.placeOf(1, 1).x(), before);
    }

    void savesEveryFormat() {
        const test::Scratch scratch;
        const Path folder = qEnvironmentVariable("CAIRN_SCREENSHOTS", scratch.path().c_str()).toStdString();
        Plot plot("plot");
        plot.setChart({"epoch", "loss", {{"=my <run>", Qt::red, traceOf({1, 2}, {0.5, 0.25})}}});
        HeatMap map("map");
        map.setContent(confusionContent("A", {"=cat", "dog"}, {3, 1, 0, 2}));
        for (Figure* figure : std::initializer_list<Figure*>{&plot, &map}) {
            show(*figure);
            const std::string stem = folder / figure->accessibleName().toStdString();
            for (const char* ending : {".png", ".svg", ".pdf", ".csv"})
                figure->save(stem + ending);
            QCOMPARE(QImage((stem + ".png").c_str()).size(), QSize(1200, 800));
            QVERIFY(readFile(stem + ".pdf").starts_with("%PDF"));
        }
        for (const char* text : {"=my &lt;run&gt;", ">epoch<", ">loss<", "polyline"})
            VERIFY_CONTAINS(readFile(folder / "plot.svg"), text);
        QCOMPARE(readFile(folder / "plot.csv"), "series,epoch,loss\n'=my <run>,1,0.5\n'=my <run>,2,0.25\n");
        VERIFY_CONTAINS(readFile(folder / "map.csv"), "'=cat,dog,1\n");
    }
};

CAIRN_TEST_SUITE(widgets_plot_test, PlotTest, QApplication)
#include "plot_test.moc"
