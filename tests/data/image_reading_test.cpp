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

/// The images of `set`, which holds all of `folder`, that are over `slack` levels from what Pillow gives.
std::string differencesFromPillow(const ImageSet& set, const Path& folder, bool raw = true, int slack = 0) {
    const test::Scratch scratch;
    test::runPython(oracle, {"read", folder, set.shape[0] == 1 ? "L" : "RGB", concat(set.shape[1]),
                             concat(set.shape[2]), scratch.path("planes"), raw ? "" : concat(set.bits.value_or(16))});
    const std::string expected = readFile(scratch.path("planes"));
    if (expected.size() != set.pixels.size())
        return "the number of images";
    const std::int64_t size = elementCount(set.shape);
    const auto isClose = [&](std::uint8_t ours, std::uint8_t theirs) { return std::abs(ours - theirs) <= slack; };
    Names different;
    for (std::int64_t index = 0; index < set.count; ++index)
        if (!std::ranges::equal(set.pixels.text().substr(index * size, size), expected.substr(index * size, size),
                                isClose))
            different.push_back(set.names[index]);
    return listed(different);
}

/// Every path has one image, or as many as follow a star, in each of the folders `inner`.
void writeTree(const test::Scratch& scratch, const QString& paths, const Names& inner) {
    for (const QString& entry : paths.split(','))
        for (const std::string& folder : entry.endsWith('!') ? Names{"."} : inner)
            for (int image = 0; image < std::max(entry.section('*', 1).toInt(), 1); ++image)
                scratch.write(Path(entry.section('*', 0, 0).remove('!').toStdString()) / folder / concat(image, ".pgm"),
                              greyImage());
}

/// The classes, and the first image of each part.
std::string outline(const ImageSource& source) {
    return concat(joined(source.main.classes, " "), ": ", source.main.names.front(),
                  source.validation ? " " + source.validation->names.front() : "",
                  source.test ? " " + source.test->names.front() : "");
}

} // namespace

class ImageReadingTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        test::runPython(oracle, {"write", m_kinds.path()});
        test::runPython(oracle, {"write_shown", m_shown.path()});
    }

    void givesPillowsBytes_data() {
        QTest::addColumn<ImageOptions>("options");
        QTest::newRow("own size") << ImageOptions{{{23, 37}}, 3};
        QTest::newRow("grey and smaller") << ImageOptions{{{7, 16}}, 1};
        QTest::newRow("taller and narrower") << ImageOptions{{{64, 11}}, 3};
    }

    void givesPillowsBytes() {
        QFETCH(ImageOptions, options);
        options.raw = true;
        const ImageSource source = readImages(m_kinds.path(), options);
        QCOMPARE(source.main.shape, (Shape{*options.channels, (*options.size)[0], (*options.size)[1]}));
        const std::string different = differencesFromPillow(source.main, m_kinds.path());
        QVERIFY2(different.empty(), different.c_str());
        VERIFY_CONTAINS(joined(source.notes), "In 2 16-bit grey images");
    }

    void givesWhatIsVisible_data() { givesPillowsBytes_data(); }

    void givesWhatIsVisible() {
        QFETCH(const ImageOptions, options);
        QCOMPARE(differencesFromPillow(readImages(m_kinds.path(), options).main, m_kinds.path(), false), "");
        for (const char* const kind : {"turned", "clear", "12 bits", "16 bits", "profiled", "other"}) {
            const Path folder = m_shown.path(kind);
            const std::string different = differencesFromPillow(readUnlabelledImages(folder, options), folder, false);
            QVERIFY2(different.empty(), concat(kind, ": ", different).c_str());
        }
    }

    void leavesRawPixelsAsTheyAreStored() {
        const test::Scratch scratch;
        for (const char* const name : {"turned/6.jpg", "turned/3.png", "turned/8.webp", "clear/dark-RGBA.png",
                                       "clear/deep-key.png", "profiled/swapped.jpg", "inks/inks.jpg"})
            scratch.write(name, readFile(m_shown.path(name)));
        const ImageSet set = readImages(scratch.path(), {.size = {{9, 14}}, .raw = true}).main;
        QCOMPARE(differencesFromPillow(set, scratch.path()), "");
    }

    void measuresPhotosUpright() {
        const ImageSet set = readUnlabelledImages(m_shown.path("turned"), {});
        QCOMPARE(set.shape, (Shape{3, 23, 37}));
        QCOMPARE(joined(set.notes), "");
    }

    void keepsInkOfAnyShadeVisible() {
        for (const std::string shade : {"dark", "grey", "light"}) {
            const ImageSet set = readUnlabelledImages(m_shown.path("clear/" + shade + "-LA.png"), {});
            const auto [darkest, lightest] = std::ranges::minmax(set.pixels.span());
            QVERIFY2(static_cast<int>(lightest) - static_cast<int>(darkest) > 120, shade.c_str());
        }
    }

    void appliesColourProfiles() {
        // Versions of Little CMS interpolate a printer's table a little differently.
        const Path inks = m_shown.path("inks");
        QCOMPARE(differencesFromPillow(readUnlabelledImages(inks, {{{64, 11}}}), inks, false, 1), "");
        for (const char* const name : {"profiled/swapped.png", "inks/inks.jpg"})
            QVERIFY(readUnlabelledImages(m_shown.path(name), {}).pixels.text() !=
                    readUnlabelledImages(m_shown.path(name), {.raw = true}).pixels.text());
    }

    void settlesOneDepthFromTheTrainingImages() {
        for (const int bits : {10, 12, 14, 16})
            QCOMPARE(readUnlabelledImages(m_shown.path(concat(bits, " bits")), {}).bits, bits);
        QCOMPARE(readUnlabelledImages(m_shown.path("by hand"), {{{1, 1}}}).pixels.text(), "ab\xF3");

        const test::Scratch scratch;
        const Path dim = scratch.write("train/a/1.pgm", "P5 1 1 65535\n\x02\x10");
        scratch.write("train/b/1.pgm", "P5 1 1 65535\n\x0F\x10");
        scratch.write("val/a/1.pgm", "P5 1 1 65535\n\x20\x10");
        const ImageSource source = readImages(scratch.path());
        QCOMPARE(source.main.bits, 12);
        QCOMPARE(source.main.pixels.text(), "\x21\xF1");
        QCOMPARE(source.validation->pixels.text(), "\xFF");
        VERIFY_CONTAINS(joined(source.notes), "In 1 16-bit image, levels above 4,095 became white");
        QCOMPARE(readUnlabelledImages(dim, {.bits = 12}).pixels.text(), "\x21");
        VERIFY_CONTAINS(joined(readUnlabelledImages(dim, {.bits = 16}).notes), "nearly black");
        QCOMPARE(readUnlabelledImages(scratch.write("1.pgm", greyImage()), {}).bits, std::nullopt);
    }

    void refusesLevelsThatItWouldMisread() {
        for (const auto& [name, message] : {std::pair{"float.tif", "32-bit numbers"},
                                            {"negative.tif", "negative levels"},
                                            {"short.gif", "ends before"},
                                            {"short.pgm", "ends before"}})
            VERIFY_FAILS_WITH(readUnlabelledImages(m_shown.path("refused") / name, {}), message);
        VERIFY_CONTAINS(joined(readUnlabelledImages(m_shown.path("other"), {}).notes), "Of 3 files with several");
    }

    void tellsPartsFromClasses_data() {
        QTest::addColumn<QString>("folders");
        QTest::addColumn<QString>("expected");
        const QString stops = "cannot tell whether";
        for (const auto& [folders, expected] : std::initializer_list<std::pair<const char*, QString>>{
                 {"training_set,test_set", "a b: training_set/a/0.pgm test_set/a/0.pgm"},
                 {"TrainData,Dev set,holdout", "a b: TrainData/a/0.pgm Dev set/a/0.pgm holdout/a/0.pgm"},
                 {"s_train/s_train,s_test/s_test,s_pred/s_pred!", "a b: s_train/s_train/a/0.pgm s_test/s_test/a/0.pgm"},
                 {"seg_train,seg_test,extra", "a b: seg_train/a/0.pgm seg_test/a/0.pgm"},
                 {"pets_train,final_test", "a b: pets_train/a/0.pgm final_test/a/0.pgm"},
                 {"train/images,val/images", "a b: train/images/a/0.pgm val/images/a/0.pgm"},
                 {"train,train_augmented,test", "a b: train/a/0.pgm test/a/0.pgm"},
                 {"seg_train,seg_pred!", "a b: seg_train/a/0.pgm"},
                 {"test1!,test2!", "test1 test2: test1/0.pgm"},
                 {"train,unlabelled!", "a b: train/a/0.pgm"},
                 {"training_set*3,exam", "a b: training_set/a/0.pgm exam/a/0.pgm"},
                 {"learn*3,test_set", "a b: learn/a/0.pgm test_set/a/0.pgm"},
                 {"x/train!,x/test!,y/train!,y/test!", "x y: x/train/0.pgm x/test/0.pgm"},
                 {"cat,dog", "cat dog: cat/a/0.pgm"},
                 {"bus,car,train", "bus car train: bus/a/0.pgm"},
                 {"bus!,car!,van!,train", "bus car train van: bus/0.pgm"},
                 {"bus_station,train_station", "bus_station train_station: bus_station/a/0.pgm"},
                 {"invalid!,valid!", "invalid valid: invalid/0.pgm"},
                 {"training_set!,test_set!", "has no images in class folders"},
                 {"x/train,x/test,y/train,y/test", "each hold parts"},
                 {"bus,train", stops},
                 {"control,test", stops},
                 {"fold1,fold2", stops},
                 {"lernen*4,pruefen", stops},
                 {"training_set,augmented*3", stops}})
            QTest::newRow(folders) << QString(folders) << expected;
    }

    void tellsPartsFromClasses() {
        QFETCH(const QString, folders);
        QFETCH(const QString, expected);
        const test::Scratch scratch;
        writeTree(scratch, folders, {"a", "b"});
        if (expected.contains(':'))
            QCOMPARE(QString::fromStdString(outline(readImages(scratch.path()))), expected);
        else
            VERIFY_FAILS_WITH(readImages(scratch.path()), expected.toStdString());
    }

    void readsEachImageOnceAndCountsTheRest() {
        namespace fs = std::filesystem;
        const test::Scratch scratch;
        writeImages(scratch, {"all/a/1.pgm", "all/b/2.pgm", "all/b/3.pnm", "elsewhere/4.pgm"});
        for (const char* const name : {"all/a/5.HEIC", "all/b/6.heic", "all/b/7.avif", "all/README", "all/a/.hidden"})
            scratch.write(name, "other");
        for (const auto& [link, target] : {std::pair{"all/a/up", ".."},
                                           {"all/a/top", "../.."},
                                           {"all/here", "."},
                                           {"all/a/aside", "../b"},
                                           {"all/a/0.pgm", "../b/2.pgm"},
                                           {"all/b/far", "../../elsewhere"}})
            fs::create_symlink(target, scratch.path(link));
        fs::create_hard_link(scratch.path("all/a/1.pgm"), scratch.path("all/a/9.pgm"));
        const ImageSource source = readImages(scratch.path("all"));
        QCOMPARE(source.main.names, (Names{"a/1.pgm", "b/2.pgm", "b/3.pnm", "b/far/4.pgm"}));
        QCOMPARE(source.main.labels, (Labels{0, 1, 1, 1}));
        const ImageSet unlabelled = readUnlabelledImages(scratch.path("all"), {.format1 = true});
        QCOMPARE(unlabelled.count, 4);
        for (const Names& notes : {source.notes, unlabelled.notes}) {
            VERIFY_CONTAINS(joined(notes), "4 files that it does not read as images: 2 .heic, 1 without an extension");
            VERIFY_CONTAINS(joined(notes), "further paths to one were left out: a/9.pgm");
            VERIFY_CONTAINS(joined(notes), "were not followed: ");
        }
    }

    void findsWhatFormat1Found() {
        const test::Scratch scratch;
        writeImages(scratch, {"test_set/a/1.pgm", "test_set/a/2.pnm", "training_set/a/1.pgm"});
        std::filesystem::create_directory_symlink("..", scratch.path("test_set/up"));
        const ImageSource source = readImages(scratch.path(), {.format1 = true});
        QCOMPARE(source.main.classes, (Names{"test_set", "training_set"}));
        QCOMPARE(source.main.names,
                 (Names{"test_set/a/1.pgm", "test_set/up/training_set/a/1.pgm", "training_set/a/1.pgm"}));
        VERIFY_CONTAINS(joined(source.notes), "1 .pnm");
    }

    void spellsOutNamesThatAreNotUtf8() {
        const test::Scratch scratch;
        writeImages(scratch, {"café/1.pgm", "caf\xE8/1.pgm", "caf\xE9/\xFF.pgm"});
        const ImageSet set = readImages(scratch.path()).main;
        QCOMPARE(set.classes, (Names{"café", R"(caf\xE8)", R"(caf\xE9)"}));
        QCOMPARE(set.names.back(), R"(caf\xE9/\xFF.pgm)");
        QCOMPARE(readImages(scratch.path(), {.format1 = true}).main.classes.back(), "caf\uFFFD");
        writeImages(scratch, {R"(caf\xE9/1.pgm)"});
        VERIFY_FAILS_WITH(readImages(scratch.path()), "would both be called");
        std::filesystem::remove_all(scratch.path()); // Qt cannot spell these names.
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
        VERIFY_FAILS_WITH(readImages(m_kinds.path(), {.bits = 7}), "data.bits is 7");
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
    /// A folder for each way in which what is visible differs from what is stored.
    test::Scratch m_shown;
};

CAIRN_TEST_SUITE(data_image_reading_test, ImageReadingTest, QCoreApplication)
#include "image_reading_test.moc"
