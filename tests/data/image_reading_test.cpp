#include "core/data/images/read_images.h"
#include "core/data/images/shapes.h"
#include "tests/support/fixtures.h"

#include <QCryptographicHash>

#include <algorithm>

using namespace cairn;
using namespace std::string_literals;

namespace {

using Names = std::vector<std::string>;
using Labels = std::vector<std::int32_t>;

constexpr auto oracle = "data/image_oracle.py";

std::string greyImage(std::size_t height = 2, std::size_t width = 2, char level = 'x') {
    return concat("P5 ", width, ' ', height, " 255\n", std::string(height * width, level));
}

void writeImages(const test::Scratch& scratch, const Names& names) {
    for (const std::string& name : names)
        scratch.write(name, greyImage());
}

std::string idx(const std::vector<std::uint32_t>& shape, std::string_view values) {
    std::string file{0, 0, 8, static_cast<char>(shape.size())};
    for (const std::uint32_t size : shape)
        for (const int shift : {24, 16, 8, 0})
            file += static_cast<char>(size >> shift);
    return file.append(values);
}

std::string cifarRecord(const std::string& labels) {
    return labels + std::string(1024, 'r') + std::string(1024, 'g') + std::string(1024, 'b');
}

/// The images of `set`, which holds all of `folder`, that are not byte for byte what Pillow gives.
std::string differencesFromPillow(const ImageSet& set, const Path& folder) {
    const test::Scratch scratch;
    test::runPython(oracle, {"read", folder, set.shape[0] == 1 ? "L" : "RGB", concat(set.shape[1]),
                             concat(set.shape[2]), scratch.path("planes")});
    const std::string expected = readFile(scratch.path("planes"));
    if (expected.size() != set.pixels.size())
        return "the number of images";
    const std::int64_t size = elementCount(set.shape);
    Names different;
    for (std::int64_t index = 0; index < set.count; ++index)
        if (set.pixels.text().substr(index * size, size) != expected.substr(index * size, size))
            different.push_back(set.names[index]);
    return listed(different);
}

} // namespace

class ImageReadingTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { test::runPython(oracle, {"write", m_kinds.path()}); }

    void givesPillowsBytes_data() {
        QTest::addColumn<ImageOptions>("options");
        QTest::newRow("own size") << ImageOptions{{{23, 37}}, 3};
        QTest::newRow("grey and smaller") << ImageOptions{{{7, 16}}, 1};
        QTest::newRow("taller and narrower") << ImageOptions{{{64, 11}}, 3};
    }

    void givesPillowsBytes() {
        QFETCH(const ImageOptions, options);
        const ImageSource source = readImages(m_kinds.path(), options);
        QCOMPARE(source.main.shape, (Shape{*options.channels, (*options.size)[0], (*options.size)[1]}));
        const std::string different = differencesFromPillow(source.main, m_kinds.path());
        QVERIFY2(different.empty(), different.c_str());
        VERIFY_CONTAINS(joined(source.notes), "In 2 16-bit grey images");
    }

    void namesATruncatedImageOfAnyKind() {
        for (const std::string& name : readImages(m_kinds.path()).main.names) {
            const test::Scratch scratch;
            const std::string whole = readFile(m_kinds.path(name));
            const Path file = scratch.write(name, whole.substr(0, whole.size() / 2));
            VERIFY_FAILS_WITH(readImages(scratch.path()), concat("Cannot read the image ", file.string()));
        }
    }

    void namesTheFirstUnreadableImage() {
        const test::Scratch scratch;
        scratch.write("a/1.jpg", "");
        scratch.write("b/2.jpg", "<html>Not found</html>");
        scratch.write("c/3.jpg", "\xFF\xD8\xFF\xD9");
        std::filesystem::create_symlink("gone.png", scratch.path("c/4.png"));
        for (const char* const name : {"a/1.jpg", "b/2.jpg", "c/3.jpg", "c/4.png"}) {
            VERIFY_FAILS_WITH(readImages(scratch.path()), name);
            std::filesystem::remove(scratch.path(name));
        }
        VERIFY_FAILS_WITH(readImages(scratch.path()), "has no images in class folders");
        VERIFY_FAILS_WITH(readImages(scratch.path("absent")), "Cannot find");
    }

    void settlesSizeAndChannelsFromTheImages() {
        QCOMPARE(readUnlabelledImages(m_kinds.path("grey"), {}).shape, (Shape{1, 23, 37}));
        const ImageSource mixed = readImages(m_kinds.path());
        QCOMPARE(mixed.main.shape, (Shape{3, 23, 37}));
        VERIFY_CONTAINS(joined(mixed.notes), "resized 3 of 30 images to [23, 37]. Set data.size");

        const test::Scratch scratch;
        scratch.write("train/a/1.pgm", greyImage(300, 400));
        scratch.write("val/a/1.ppm", "P6 1 1 255\nrgb");
        const ImageSource photos = readImages(scratch.path());
        QCOMPARE(photos.main.shape, (Shape{1, 96, 128}));
        QCOMPARE(photos.validation->shape, photos.main.shape);
        VERIFY_CONTAINS(joined(photos.notes), "chose [96, 128]. Set data.size");
        VERIFY_CONTAINS(joined(photos.notes), "made 1 colour image grey");
    }

    void ordersAsImageFolderDoes() {
        const test::Scratch scratch;
        const Names names{"1/B.PGM",        "1/a.pgm",   "1/z.pgm",  "1/m/1.pgm", "1/m-n/1.pgm",
                          "1/m/deep/1.pgm", "10/10.pgm", "10/9.pgm", "2/é.pgm"};
        writeImages(scratch, names);
        for (const char* const stray : {".DS_Store", "1/._a.jpg", "__MACOSX/1/a.jpg", ".ipynb_checkpoints/a.png",
                                        "2/Thumbs.db", "2/notes.txt", "docs/about.txt"})
            scratch.write(stray, "stray");
        std::filesystem::create_directory_symlink("..", scratch.path("1/m/loop"));
        writeImages(scratch, {"cover.pgm"});
        const ImageSource source = readImages(scratch.path());
        QCOMPARE(source.main.classes, (Names{"1", "10", "2"}));
        QCOMPARE(source.main.names, names);
        QCOMPARE(source.main.labels, (Labels{0, 0, 0, 0, 0, 0, 1, 1, 2}));
        QVERIFY(!source.validation && !source.test);
        VERIFY_CONTAINS(joined(source.notes), "'docs' was left out");
        VERIFY_CONTAINS(joined(source.notes), "left out: cover.pgm");
    }

    void keepsClassPositionsAcrossParts() {
        const test::Scratch scratch;
        writeImages(scratch, {"pets/Train/a/1.pgm", "pets/Train/b/1.pgm", "pets/Train/c/1.pgm", "pets/VAL/a/1.pgm",
                              "pets/VAL/c/1.pgm"});
        scratch.write("pets/test/test/b/1.pgm", greyImage(2, 2, 't'));
        const ImageSource source = readImages(scratch.path());
        QCOMPARE(source.main.count, 3);
        QCOMPARE(source.validation->classes, (Names{"a", "b", "c"}));
        QCOMPARE(source.validation->labels, (Labels{0, 2}));
        QCOMPARE(source.test->labels, Labels{1});
        QCOMPARE(source.test->pixels.text(), "tttt");
        QVERIFY(source.notes.empty());

        writeImages(scratch, {"pets/VAL/d/1.pgm"});
        VERIFY_FAILS_WITH(readImages(scratch.path()), "VAL has the class 'd'");
        writeImages(scratch, {"pets/valid/a/1.pgm"});
        VERIFY_FAILS_WITH(readImages(scratch.path()), "the same part of the data");
    }

    void validatesOnTheTestPartOnlyIfItHasClasses() {
        const test::Scratch scratch;
        writeImages(scratch, {"train/a/1.pgm", "test/1.pgm"});
        const ImageSource withoutClasses = readImages(scratch.path());
        QVERIFY(!withoutClasses.validation);
        VERIFY_CONTAINS(joined(withoutClasses.notes), "'test' was left out");

        writeImages(scratch, {"test/a/1.pgm"});
        const ImageSource source = readImages(scratch.path());
        QCOMPARE(source.validation->names, Names{"test/a/1.pgm"});
        QVERIFY(!source.test);
        VERIFY_CONTAINS(joined(source.notes), "test images are used for validation");
    }

    void tellsAClassOfTrainsFromATrainingPart() {
        const test::Scratch scratch;
        writeImages(scratch, {"vehicles/bus/1.pgm", "vehicles/train/1.pgm", "flat/train/1.pgm", "flat/test/1.pgm"});
        QCOMPARE(readImages(scratch.path("vehicles")).main.classes, (Names{"bus", "train"}));
        VERIFY_FAILS_WITH(readImages(scratch.path("flat")), "train has no images in class folders");
    }

    void readsIdxFiles() {
        const test::Scratch scratch;
        const Path images = scratch.write("MNIST/raw/t10k-images.idx3-ubyte", idx({1, 1, 2}, "ef"));
        VERIFY_FAILS_WITH(readImages(scratch.path()), "Put t10k-labels.idx1-ubyte");
        QCOMPARE(readUnlabelledImages(images, {}).pixels.text(), "ef");
        const Path labels = scratch.write("MNIST/raw/t10k-labels.idx1-ubyte", idx({1}, "\2"));
        VERIFY_FAILS_WITH(readImages(labels), "holds only labels");
        const ImageSource testOnly = readImages(scratch.path(), {{{1, 1}}, 3});
        QCOMPARE(testOnly.main.pixels.text(), "fff");
        QVERIFY(!testOnly.validation);

        const Path train = scratch.write("MNIST/raw/train-images-idx3-ubyte", idx({2, 1, 2}, "abcd"));
        const Path trainLabels = scratch.write("MNIST/raw/train-labels-idx1-ubyte", idx({2}, "\12\2"));
        QCOMPARE(runProcess("gzip", {"--keep", train, trainLabels}).status, 0);
        std::filesystem::remove(trainLabels);
        const ImageSource source = readImages(scratch.path());
        QCOMPARE(source.main.shape, (Shape{1, 1, 2}));
        QCOMPARE(source.main.pixels.text(), "abcd");
        QCOMPARE(source.main.labels, (Labels{10, 2}));
        QCOMPARE(source.main.classes.back(), "10");
        QCOMPARE(source.validation->labels, Labels{2});
        QCOMPARE(readUnlabelledImages(scratch.path(), {}).pixels.text(), "abcdef");

        const Path zipped = train.native() + ".gz";
        QCOMPARE(readImages(zipped).main.pixels.text(), "abcd");
        std::filesystem::resize_file(zipped, std::filesystem::file_size(zipped) - 12);
        VERIFY_FAILS_WITH(readImages(zipped), "cut short or damaged");
    }

    void refusesBadIdxFiles() {
        const test::Scratch scratch;
        scratch.write("labels-idx1-ubyte", idx({1}, "\1"));
        for (const auto& [contents, message] : {std::pair{idx({1, 2, 2}, "abc"), "cut short"},
                                                {idx({2, 1, 1}, "ab"), "has 2 images, but"},
                                                {idx({1, 0, 2}, ""), "is empty"},
                                                {idx({~0U, ~0U, ~0U}, ""), "would need"},
                                                {"<html>", "is not an IDX file"}})
            VERIFY_FAILS_WITH(readImages(scratch.write("images-idx3-ubyte", contents)), message);
    }

    void readsCifarBatches() {
        const test::Scratch scratch;
        scratch.write("ten/data_batch_1.bin", cifarRecord("\2") + cifarRecord("\0"s));
        scratch.write("ten/data_batch_2.bin", cifarRecord("\1"));
        scratch.write("ten/test_batch.bin", cifarRecord("\1"));
        scratch.write("ten/batches.meta.txt", "plane\r\ncar\nbird\n\n");
        const ImageSource ten = readImages(scratch.path("ten"), {{{1, 1}}});
        QCOMPARE(ten.main.classes, (Names{"plane", "car", "bird"}));
        QCOMPARE(ten.main.labels, (Labels{2, 0, 1}));
        QCOMPARE(ten.main.pixels.text(), "rgbrgbrgb");
        QCOMPARE(ten.validation->labels, Labels{1});

        const ImageSource hundred = readImages(scratch.write("hundred/train.bin", cifarRecord("\3\143")));
        QCOMPARE(hundred.main.labels, Labels{99});
        QCOMPARE(hundred.main.classes.back(), "99");
        QCOMPARE(hundred.main.pixels.text(), cifarRecord(""));

        scratch.write("ten/batches.meta.txt", "plane\n");
        VERIFY_FAILS_WITH(readImages(scratch.path("ten")), "names 1 class, but");
        VERIFY_FAILS_WITH(readImages(scratch.write("test_batch.bin", cifarRecord("\12"))), "has the label 10");
        VERIFY_FAILS_WITH(readImages(scratch.write("test.bin", cifarRecord("\1"))), "not a whole CIFAR-100 batch");
    }

    void readsImagesToPredict() {
        const test::Scratch scratch;
        writeImages(scratch, {"z.pgm", "a/1.pgm"});
        const ImageSet all = readUnlabelledImages(scratch.path(), {{{4, 5}}, 3});
        QCOMPARE(all.names, (Names{"z.pgm", "a/1.pgm"}));
        QCOMPARE(all.pixels.text(), std::string(120, 'x'));
        QVERIFY(all.classes.empty() && all.labels.empty());
        QCOMPARE(readUnlabelledImages(scratch.path("a/1.pgm"), {}).names, Names{"1.pgm"});
        VERIFY_FAILS_WITH(readImages(scratch.path("z.pgm")), "is a single image");
        VERIFY_FAILS_WITH(readUnlabelledImages(scratch.write("b/1.txt", "").parent_path(), {}), "has no images");
    }

    void tellsImagesFromOtherFiles() {
        for (const std::string& source :
             Names{m_kinds.path(), "a.JPG", "t10k-images-idx3-ubyte.gz", "data_batch_1.bin"})
            QVERIFY2(holdsImages(source), source.c_str());
        for (const char* const source : {"a.csv", "a.csv.gz", "best.pt", "pytorch_model.bin"})
            QVERIFY2(!holdsImages(source), source);
    }

    void refusesImpossibleOptions() {
        VERIFY_FAILS_WITH(readImages(m_kinds.path(), {.channels = 2}), "data.channels is 2");
        VERIFY_FAILS_WITH(readImages(m_kinds.path(), {{{0, 8}}}), "data.size is [0, 8]");
        VERIFY_FAILS_WITH(readImages(m_kinds.path(), {{{1'000'000, 1'000'000}}}), "would need 90");
    }

    void reportsProgressAndCancels() {
        std::vector<double> fractions;
        readImages(m_kinds.path(), {}, {{}, [&](double fraction) { fractions.push_back(fraction); }});
        QVERIFY(std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1.0);

        std::stop_source stop;
        const Progress cancelling{stop.get_token(), [&](double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, readImages(m_kinds.path(), {}, cancelling));
    }

    void readsRealSets() {
        SKIP_WITHOUT_SAMPLES();
        const ImageSet digits = readImages(test::sample("images/mnist")).main;
        QCOMPARE(digits.shape, (Shape{1, 28, 28}));
        QCOMPARE(digits.count, 10'000);
        QCOMPARE(Labels(digits.labels.begin(), digits.labels.begin() + 5), (Labels{7, 2, 1, 0, 4}));

        const test::Scratch scratch;
        const Path archive = test::sample("images/cifar10-subset.tar.xz");
        QCOMPARE(runProcess("tar", {"-xf", archive, "-C", scratch.path()}).status, 0);
        const ImageSource cifar = readImages(scratch.path());
        QCOMPARE(cifar.main.count + cifar.validation->count, 12'000);
        QCOMPARE(cifar.main.classes.front(), "airplane");
        QCOMPARE(differencesFromPillow(*cifar.validation, scratch.path("cifar10/test")), "");
    }

    void shapesNeverChange() {
        const ImageSet shapes = generateShapes();
        QCOMPARE(shapes.shape, (Shape{3, 32, 32}));
        QCOMPARE(shapes.classes, (Names{"circle", "square", "triangle"}));
        QCOMPARE(shapes.count, 3000);
        for (std::int64_t index = 0; index < shapes.count; ++index)
            QCOMPARE(shapes.labels[index], index % 3);
        const QByteArray hash = QCryptographicHash::hash(shapes.pixels.span(), QCryptographicHash::Sha256);
        QCOMPARE(hash.toHex().left(16), "110b06dbc9dc64f5");
    }

private:
    /// One image of every format and mode, in the classes "colour" and "grey".
    test::Scratch m_kinds;
};

CAIRN_TEST_SUITE(data_image_reading_test, ImageReadingTest, QCoreApplication)
#include "image_reading_test.moc"
