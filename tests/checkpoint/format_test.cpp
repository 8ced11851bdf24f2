#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/curves.h"
#include "core/checkpoint/statistics.h"
#include "core/checkpoint/writer.h"
#include "core/checkpoint/zip/zip_writer.h"
#include "core/run/library/path_kind.h"
#include "tests/support/fixtures.h"

#include <cmath>
#include <random>

using namespace cairn;
using namespace std::string_literals;

namespace {

std::string repeated(const std::string& text, int times) {
    return joined(std::vector(times, text), "");
}

Checkpoint readBytes(std::string bytes) {
    return readCheckpoint(Bytes::own(std::move(bytes)), "f.pt");
}

std::string zipOf(const std::vector<std::pair<std::string, std::string>>& records) {
    const test::Scratch scratch;
    File file(scratch.path("f"), File::Mode::Overwrite);
    ZipWriter zip(file);
    for (const auto& [name, contents] : records)
        zip.add(name, contents);
    zip.finish();
    return readFile(scratch.path("f"));
}

/// One float32 tensor over a storage of two elements. `view` is its offset, shape and strides, in protocol 0.
std::string tensorFile(const std::string& view, const std::string& key = "0") {
    const std::string storage = "(Vstorage\nctorch\nFloatStorage\nV" + key + "\nVcpu\nI2\ntQ";
    return zipOf(
        {{"a/data.pkl", "ctorch._utils\n_rebuild_tensor\n(" + storage + view + "tR."}, {"a/data/0", "12345678"}});
}

std::string safetensorsFile(const std::string& header) {
    const std::uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header + "12345678";
}

std::string tarMember(const std::string& name, const std::string& contents) {
    std::string header(512, '\0');
    for (const auto& [at, field] : {std::pair{0, name}, {124, concat(std::oct, contents.size())}, {257, "ustar"}})
        field.copy(&header[at], field.size());
    return header + contents + std::string((512 - contents.size() % 512) % 512, '\0');
}

std::string fields(std::vector<std::int64_t> numbers) {
    return std::string(Bytes::own(std::move(numbers)).text());
}

/// PyTorch 0.1's form of the same. `view` is the number of dimensions, the sizes, the strides and the offset.
std::string tarFile(const std::vector<std::int64_t>& view, const std::string& pickle = "V2\nQ.",
                    std::int64_t elements = 2, const std::string& storageViews = "].") {
    return tarMember("pickle", pickle) + tarMember("tensors", "I1\n.(I2\nI1\nNt." + fields(view)) +
           tarMember("storages", "I1\n.(I1\nVcpu\nctorch\nFloatStorage\nt." + fields({elements, 0}) + storageViews);
}

/// A record that claims to inflate to 4 GB.
std::string inflateBomb() {
    std::string file = zipOf({{"a/data.pkl", "N."}});
    const std::size_t entry = file.find("PK\1\2");
    file[entry + 10] = 8;
    return file.replace(entry + 24, 4, "\xFE\xFF\xFF\xFF");
}

Value randomValue(std::mt19937_64& random, int depth) {
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    const auto noise = [&](std::size_t size) {
        std::string bytes(size, '\0');
        std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
        return Bytes::own(bytes);
    };
    Sequence sequence{static_cast<Sequence::Kind>(below(3))};
    Dict dict{static_cast<Dict::Kind>(below(3))};
    switch (depth > 0 ? 3 + below(5) : below(6)) {
    case 0:
        return below(3) == 0 ? Value() : Value(below(2) == 0);
    case 1:
        return static_cast<std::int64_t>(random()) >> below(64);
    case 2:
        return std::bit_cast<double>(random());
    case 3:
        return repeated("é", below(200));
    case 4:
        return noise(below(20));
    case 5:
        return Array(static_cast<DType>(below(static_cast<int>(DType::Bits16) + 1)), Shape(below(3), below(4)),
                     noise(144));
    case 6:
        std::generate_n(std::back_inserter(sequence.items), below(6), [&] { return randomValue(random, depth - 1); });
        return sequence;
    default:
        for (int key = below(6); key > 0; --key)
            dict.entries.emplace_back(key % 2 ? Value(key) : concat("key", key), randomValue(random, depth - 1));
        return dict;
    }
}

} // namespace

class FormatTest : public QObject {
    Q_OBJECT
private slots:
    void explainsWhatItCannotOpen_data() {
        QTest::addColumn<std::string>("file");
        QTest::addColumn<std::string>("message");
        const auto row = [](const char* message, const std::string& file) {
            QTest::newRow(message) << file << std::string(message);
        };
        row("Cannot open f.pt. The file is empty", "");
        row("git lfs pull", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
        row("an HTML page", "\n<!DOCTYPE html><title>Sign in</title>");
        row("a text file", "404: Not Found");
        row("a text file, not", "cannot find the file.");
        row("HDF5", "\x89HDF\r\n\x1A\n");
        row("ONNX", "\x08\x07\x12\x07pytorch");
        row("GGUF", "GGUF\3\0\0\0"s);
        row("gunzip", "\x1F\x8B\x08");
        row("a tar archive", "model.pt" + std::string(249, '\0') + "ustar");
        row("starts with zeros", std::string(4096, '\0'));
        row(".npz", zipOf({{"weights.npy", ""}}));
        row("a zip archive of 'model.pt'", zipOf({{"model.pt", ""}}));
        row("protocol 6", "\x80\6N.");
        row("unknown instruction", "\x80\2\xFF");
        row("too few values", "\x80\2R.");
        row("a reference to nothing", "\x80\2h\1.");
        row("'a/data/7' is missing", tensorFile("I0\n(I2\nt(I1\nt", "7"));
        row("reaches outside its storage", tensorFile("I1\n(I2\nt(I1\nt"));
        row("strides [-1]", tensorFile("I1\n(I2\nt(I-1\nt"));
        row("a tar archive, not", tarMember("model.pt", "N.") + tarMember("pickle", "N."));
        row("lacks 'storages'", tarMember("sys_info", "N."));
        row("disagree on '7'", tarFile({1, 2, 1, 0}, "V7\nQ."));
        row("offset 1 reaches outside", tarFile({1, 2, 1, 1}));
        row("offset 2 reaches outside", tarFile({1, 2, 1, 0}, "N.", 2, "((I3\nI1\nI2\nI1\ntl."));
        row("an impossible size", tarFile({1, 2, 1, 0}, "N.", -1));
        row("it lacks at least", tarFile({1, 2, 1, 0}, "N.", 1LL << 40));
        row("more than 64 dimensions", tarFile({1 << 30}));
        row("tensors come to more", tarFile({1, 1LL << 40, 0, 0}));
        row("more than 100 instructions", tarMember("storages", repeated("(1", 100'000)));
        row("not valid JSON", safetensorsFile("{\"w\""));
        row("needs 4 bytes", safetensorsFile(R"({"w":{"dtype":"F32","shape":[1],"data_offsets":[0,8]}})"));
        const std::string all = R"({"dtype":"F32","shape":[2],"data_offsets":[0,8]})";
        row("overlap", safetensorsFile("{\"a\":" + all + ",\"b\":" + all + "}"));

        row("200 levels deep", "\x80\2)" + repeated("\x85", 100'000) + '.');
        row("levels deep.", safetensorsFile("{\"a\":" + repeated("[", 100'000)));
        // Each level is complete before the next refers to it, so building it never recurses far.
        row("more than 200 levels", "\x80\2()" + repeated("2\x85", 300) + "l.");
        row("instructions", "\x80\2" + repeated(repeated("(1", 1000), 5001));
        row("shared references", "\x80\2)" + repeated("2\x86", 60) + '.');
        row("names and texts", "\x80\2}V" + repeated("k", 100'000) + "\n(" + repeated("N", 100'000) + "ls.");
        row("its tensors come to", tensorFile("I0\n(I1000000\nI1000000\nt(I0\nI0\nt"));
        row("64 dimensions", tensorFile("I0\n" + repeated("(" + repeated("I1\n", 65) + "t", 2)));
        row("unpacks to more than", inflateBomb());
    }

    void explainsWhatItCannotOpen() {
        QFETCH(std::string, file);
        QFETCH(std::string, message);
        VERIFY_FAILS_WITH(readBytes(file), message);
    }

    void namesWhatATarFileWouldRun() {
        const Checkpoint checkpoint = readBytes(tarFile({1, 2, 1, 0}, "V2\nQ.", 2, "cos\nsystem\n0]."));
        QCOMPARE(checkpoint.root.array().shape(), Shape{2});
        QCOMPARE(checkpoint.refusals.front().name, "tar format");
        QCOMPARE(checkpoint.refusals.back().name, "os.system");
    }

    void readsSafetensorsNewerFloats() {
        // The byte 0x31 is 2^-2 * 1.125 with four bits of exponent, and 2^-4 * 1.25 with five.
        for (const auto& [dtype, first] : {std::pair{"F8_E4M3FNUZ", 0.28125F}, {"F8_E5M2FNUZ", 0.078125F}}) {
            const std::string header = concat(R"({"w":{"dtype":")", dtype, R"(","shape":[8],"data_offsets":[0,8]}})");
            QCOMPARE(readBytes(safetensorsFile(header)).root.at("w").array().floats().front(), first);
        }
    }

    void theWindowTakesADistributedFolderForACheckpoint() {
        const test::Scratch scratch;
        scratch.write("__0_0.distcp", "");
        QCOMPARE(identifyPath(scratch.path()).kind, PathKind::Checkpoint);
        VERIFY_FAILS_WITH(openCheckpoint(scratch.path()), "a distributed checkpoint");
    }

    void cutsACycle() { QCOMPARE(summary(readBytes("\x80\2]2a.").root), "[<cycle>]"); }

    void readsPython2Strings() {
        const Checkpoint checkpoint = readBytes("\x80\2(U\2\xC3\xA9U\1\xE9S'a\\x41\\n'\nX\1\0\0\0\xE9t."s);
        QCOMPARE(summary(checkpoint.root), "('é', <1 byte>, 'aA\\n', '\uFFFD')");
        QCOMPARE(checkpoint.refusals.at(1).name, "Python 2 byte string");
    }

    void aRepeatedKeyTakesItsLastValue() {
        QCOMPARE(summary(readBytes("(Va\nI1\nVb\nI2\nVa\nI3\nd.").root), "{'a': 3, 'b': 2}");
    }

    void anyValueRoundTrips() {
        const test::Scratch scratch;
        std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        for (int round = 0; round < 30; ++round) {
            std::vector<Value> values;
            std::generate_n(std::back_inserter(values), 20, [&] { return randomValue(random, round % 5); });
            saveCheckpoint(scratch.path("f.pt"), Value::list(values));
            const Checkpoint checkpoint = openCheckpoint(scratch.path("f.pt"));
            QVERIFY(checkpoint.root.items() == values);
            QVERIFY(checkpoint.refusals.empty());
        }
    }

    void bytesDependOnlyOnTheValue() {
        const test::Scratch scratch;
        const Array shared = Array::ofFloats({2}, {1, 2});
        const Array strided(DType::Float32, {2}, {2}, 1, Bytes::own(std::vector{0.F, 1.F, 0.F, 2.F}));
        saveCheckpoint(scratch.path("a.pt"), Value::list({shared, shared}));
        saveCheckpoint(scratch.path("other.pth"), Value::list({Array::ofFloats({2}, {1, 2}), strided}));
        QCOMPARE(readFile(scratch.path("a.pt")), readFile(scratch.path("other.pth")));
    }

    void neverWritesAnObject() {
        const test::Scratch scratch;
        VERIFY_FAILS_WITH(saveCheckpoint(scratch.path("a.pt"), Object{"os.system"}), "It would hold a os.system");
        VERIFY_FAILS_WITH(saveCheckpoint(scratch.path("a.pt"), Object{"builtins.eval\nError"}), "It would hold a");
        QVERIFY(std::filesystem::is_empty(scratch.path()));
    }

    void checksumsCatchWhatOpeningDoesNot() {
        const test::Scratch scratch;
        std::string file = tensorFile("I0\n(I2\nt(I1\nt");
        file[file.find("12345678")] ^= 1;
        const Path path = scratch.write("a.pt", file);
        QCOMPARE(openCheckpoint(path).root.array().size(), 2);
        VERIFY_FAILS_WITH(verifyChecksums(openCheckpoint(path)), "'a/data/0' differs from its checksum");
    }

    void findsOnlyMeasuresAsCurves() {
        const Value numbers = Value::list({1.0, Value(), 3});
        const std::vector<StoredCurve> curves = findCurves(Value::dict({
            {"hidden_sizes", numbers},
            {"loss_weights", numbers},
            {"loss.weight", Array::ofFloats({2}, {1, 2})},
            {"valLoss", numbers},
            {"acc", Value::dict({{1, 0.5}, {2, 0.6}})},
        }));
        QCOMPARE(curves.size(), 2);
        QCOMPARE(curves[0].name, "valLoss");
        QVERIFY(std::isnan(curves[0].values.at(1)));
        QCOMPARE(curves[1].values, std::vector({0.5, 0.6}));
    }

    void statisticsSetAsideWhatIsNotFinite() {
        const Array array = Array::ofFloats({6}, {NAN, 0, 2, -INFINITY, 4, NAN});
        const Statistics found = statisticsOf(array);
        QCOMPARE(std::vector({found.count, found.nans, found.infinities, found.zeros}), Shape({6, 2, 1, 1}));
        QCOMPARE(std::vector({found.min, found.max, found.mean, found.deviation}), std::vector({0., 4., 2., 2.}));
        QCOMPARE(histogramOf(array, 0, 4, 2), Shape({1, 2}));
        QCOMPARE(histogramOf(array, 2, 2, 3), Shape({0, 1, 0}));
        QVERIFY(std::isnan(statisticsOf(Array()).mean));
    }

    void statisticsKeepTheirPrecisionAndCanBeCancelled() {
        std::vector<double> values(10'001);
        std::iota(values.begin(), values.end(), 1e12);
        const Array array(DType::Float64, {10'001}, Bytes::own(values));
        QVERIFY(std::abs(statisticsOf(array).deviation - std::sqrt(10'001. * 10'002 / 12)) < 1e-3);
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, statisticsOf(array, {stop.get_token()}));
    }
};

CAIRN_TEST_SUITE(checkpoint_format_test, FormatTest, QCoreApplication)
#include "format_test.moc"
