#include "core/data/arrays/array_file.h"

#include "core/base/error.h"
#include "core/data/arrays/array_names.h"
#include "tests/support/fixtures.h"

using namespace cairn;
using namespace cairn::test;
using namespace std::string_literals;

namespace {

std::string npy(std::string_view type, std::string_view shape, std::string_view elements = {}) {
    const std::string header = concat("{'descr': ", type, ", 'fortran_order': False, 'shape': ", shape, ", }\n");
    return concat("\x93NUMPY\x01\0"s, static_cast<char>(header.size()), '\0', header, elements);
}

} // namespace

class ArrayFileTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithNumPyBothWays() {
        const Scratch scratch;
        runPython("data/array_oracle.py", {"write", scratch.path()});
        const Scratch copies;
        for (const auto& entry : std::filesystem::directory_iterator(scratch.path())) {
            const Path& file = entry.path();
            const StateDict arrays = readArrays(file);
            for (const auto& [name, array] : arrays)
                QVERIFY(array.isContiguous() && reinterpret_cast<std::uintptr_t>(array.storage().data()) % 8 == 0);
            writeArrays(copies.path(file.stem().string() + ".npz"), arrays);
        }
        std::filesystem::create_directory_symlink(copies.path(), scratch.path("copies"));
        QCOMPARE(std::ranges::count(runPython("data/array_oracle.py", {"check", scratch.path()}), '\n'), 7);
    }

    void readsWhatOtherWritersSpell() {
        const Scratch scratch;
        const StateDict arrays = readArrays(scratch.write("old.npy", npy("\">i2\"", "(2L,1L)", "\x01\0\xFF\xFE"s)));
        QCOMPARE(arrays.at(0).name, "x");
        QCOMPARE(arrays[0].array.shape(), (Shape{2, 1}));
        QCOMPARE(arrays[0].array.floats(), (std::vector<float>{256, -2}));
    }

    void keepsStringsForLabels() {
        const Scratch scratch;
        const auto textsOf = [&](const std::string& file) {
            return readStoredArrays(scratch.write("labels.npy", file)).at(0).texts;
        };
        QCOMPARE(textsOf(npy("'|S3'", "(2,)", "ab\0cde"s)), (std::vector{"ab"s, "cde"s}));
        QCOMPARE(textsOf(npy("'>U2'", "(1, 1)", "\0\0\0\xE9\0\0\0\0"s)), std::vector{"é"s});
    }

    void refusesWhatItCannotRead_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* name, const std::string& file, const char* message) {
            QTest::newRow(name) << QByteArray::fromStdString(file) << message;
        };
        add("empty", "", "it is empty");
        add("text", "1,2,3\n", "not a NumPy file");
        add("objects", npy("'|O'", "(1,)", "\x80\x02N."), "holds Python objects");
        add("structured", npy("[('shape', '<f4'), ('descr', '<i8')]", "(0,)"), "structured dtype");
        add("strings", npy("'|S1'", "(1,)", "a"), "holds text");
        add("dates", npy("'<M8[ns]'", "(0,)"), "holds dates");
        add("long double", npy("'<f16'", "(0,)"), "long doubles");
        add("cut short", npy("'<f4'", "(3,)", "12345678"), "lacks at least 4 bytes");
        add("a false size", npy("'<f4'", "(1000000, 1000000)"), "incomplete");
        add("an absurd size", npy("'<f8'", "(4611686018427387904,)"), "impossible size");
        add("a negative size", npy("'<f4'", "(-1,)"), "'shape'");
        add("no dtype", npy("7", "(1,)"), "'descr'");
        add("a later version", "\x93NUMPY\x04\0\0\0"s, "version 4");
        add("two in one", npy("'|u1'", "(1,)", "a") + npy("'|u1'", "(1,)", "b"), "several arrays");
    }

    void refusesWhatItCannotRead() {
        QFETCH(QByteArray, file);
        QFETCH(QString, message);
        const Scratch scratch;
        VERIFY_FAILS_WITH(readArrays(scratch.write("bad.npy", file.toStdString())), message.toStdString());
    }

    void neverMisreadsADamagedArchive() {
        const Scratch scratch;
        const StateDict arrays{{"x", Array::ofFloats({2, 2}, {1, 2, 3, 4})}};
        writeArrays(scratch.path("whole.npz"), arrays);
        const std::string whole = readFile(scratch.path("whole.npz"));
        for (std::size_t at = 0; at < whole.size(); ++at) {
            std::string changed = whole;
            changed[at] = static_cast<char>(~changed[at]);
            for (const std::string& file : {changed, whole.substr(0, at)}) {
                StateDict read = arrays;
                errorOf([&] { read = readArrays(scratch.write("damaged.npz", file)); });
                QVERIFY(read.size() == 1 && read[0].array == arrays[0].array);
            }
        }
    }

    void writesNothingThatNumPyLacks() {
        const Scratch scratch;
        const Path file = scratch.write("out.npz", "as it was");
        const Array half(DType::BFloat16, {1}, Bytes::own("ab"s));
        VERIFY_FAILS_WITH(writeArrays(file, {{"a", half}}), "NumPy has no bfloat16");
        VERIFY_FAILS_WITH(writeArrays(file, {{"a", Array()}, {"a", Array()}}), "Two arrays are named 'a'");
        QCOMPARE(readFile(file), "as it was");
    }

    void knowsThePartInAName() {
        for (const char* name : {"X_train", "train_x", "trainX", "xtrain", "Xtrain", "x-training"})
            QVERIFY2(partedName(name).part == Split::Fit && partedName(name).name == "x", name);
        QCOMPARE(partedName("val_input_ids").name, "input_ids");
        for (const char* name : {"value", "latest", "test", "constraint", "x_test_y", ""})
            QVERIFY2(!partedName(name).part && partedName(name).name == name, name);
    }
};

CAIRN_TEST_SUITE(data_array_file_test, ArrayFileTest, QCoreApplication)
#include "array_file_test.moc"
