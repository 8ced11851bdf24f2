#include "core/base/error.h"
#include "core/checkpoint/convert.h"
#include "core/checkpoint/curves.h"
#include "core/checkpoint/tree.h"
#include "core/checkpoint/weights.h"
#include "core/checkpoint/writer.h"
#include "core/platform/mapped_file.h"
#include "tests/checkpoint/exercise.h"
#include "tests/support/fixtures.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <fstream>
#include <random>
#include <set>
#include <unistd.h>

using namespace cairn;

namespace {

std::string describe(const NamedArray& tensor) {
    const Bytes bytes = tensor.array.contiguousBytes();
    const QByteArray hash = QCryptographicHash::hash(QByteArrayView(bytes.span()), QCryptographicHash::Sha256);
    return concat(tensor.name, ' ', dtypeName(tensor.array.dtype()), ' ', formatShape(tensor.array.shape()), ' ',
                  hash.toHex().left(16).toStdString(), '\n');
}

/// Python can list the names that it objects to only in zip files of protocol 2, but always gives a verdict.
std::string describeRefusals(const Checkpoint& checkpoint) {
    std::set<std::string> names;
    for (const Refusal& refusal : checkpoint.refusals)
        names.insert(refusal.name + '\n');
    const bool scannable = checkpoint.format == "zip" && !names.empty() &&
                           !checkpoint.refusals.front().name.starts_with("pickle protocol");
    return (names.empty() ? "accepted\n" : "refused\n") +
           (scannable ? joined(std::vector(names.begin(), names.end()), "") : "");
}

std::int64_t residentBytes() {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

} // namespace

/// Cairn against real PyTorch, in both directions.
class PythonTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { test::runPython("checkpoint/oracle.py", {"generate", m_folder.path()}); }

    void opensWhatPythonWrote_data() { addSpecimens(); }
    void opensWhatPythonWrote() {
        QFETCH(QString, name);
        const Checkpoint checkpoint = open(name.toStdString());
        std::string found = checkpoint.format + '\n';
        for (const WeightSet& set : findWeightSets(checkpoint)) {
            found += concat("at '", set.location, "'\n");
            for (const NamedArray& tensor : set.tensors)
                found += describe(tensor);
        }
        QCOMPARE(found.c_str(), readFile(checkpoint.path.string() + ".weights").c_str());
        QCOMPARE(describeRefusals(checkpoint).c_str(), readFile(checkpoint.path.string() + ".refusals").c_str());
        verifyChecksums(checkpoint);
    }

    void survivesDamage_data() { addSpecimens(); }
    void survivesDamage() {
        QFETCH(QString, name);
        const std::string whole = readFile(m_folder.path(name.toStdString()));
        QVERIFY(test::exercise(Bytes::own(whole)));
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        for (int round = 0; round < 150; ++round) {
            QVERIFY(!test::exercise(Bytes::own(whole.substr(0, random() % whole.size()))));
            std::string mutant = whole;
            for (int change = 0; change <= round % 3; ++change)
                mutant[random() % mutant.size()] = static_cast<char>(random());
            test::exercise(Bytes::own(mutant));
        }
    }

    void halfAFileIsIncomplete() {
        for (const char* name : {"views.pt", "views_legacy.pth.tar", "protocol1_legacy.pth.tar", "mixed.safetensors"}) {
            const Bytes file = mapFile(m_folder.path(name));
            for (const std::size_t size : {std::size_t{10}, file.size() / 2, file.size() - 1})
                VERIFY_FAILS_WITH(readCheckpoint(file.slice(0, size), name), "The file is incomplete");
        }
    }

    void aCutTarFileIsIncomplete() {
        const Bytes file = mapFile(m_folder.path("state.tar.pth"));
        for (std::size_t size = 1536; size < file.size(); size += 256)
            VERIFY_FAILS_WITH(readCheckpoint(file.slice(0, size), "cut"), "The file is incomplete");
    }

    void readsEveryDtypeAsPyTorchConvertsIt() {
        const Value pairs = open("floats").root;
        QVERIFY(pairs.entries().size() > 20);
        for (const auto& [name, pair] : pairs.entries()) {
            const auto same = [](float ours, float its) {
                return ours == its || (std::isnan(ours) && std::isnan(its));
            };
            QVERIFY2(std::ranges::equal(pair.items()[0].array().floats(), pair.items()[1].array().floats(), same),
                     name.text().c_str());
        }
    }

    void readsPlainValuesInEveryProtocol() {
        for (int protocol = 1; protocol <= 5; ++protocol) {
            const Value root = open(concat("protocol", protocol, ".pt")).root;
            QCOMPARE(root.at("text").text(), "é\\\n😀");
            QCOMPARE(summary(root.at("numbers")), "[int('1180591620717411303424'), -1099511627776, 0.5, True, None]");
            QCOMPARE(summary(root.at("set")), "{1}");
        }
        for (int protocol = 0; protocol <= 5; ++protocol) {
            const Value root = open(concat("plain", protocol, ".pkl")).root;
            QCOMPARE(typeName(root.at("args")), "argparse.Namespace");
            QCOMPARE(childrenOf(root.at("args")).at(0).second.number(), 0.1);
            QCOMPARE(root.at("array").array().floats(), std::vector({0.F, 1.F, 2.F}));
            QCOMPARE(childrenOf(root.at("d")).at(0).second, Value(Bytes::own(std::string("\xFF"))));
        }
    }

    void showsUnknownObjectsAndCallsNothing() {
        const Checkpoint checkpoint = open("mixed.pt");
        QCOMPARE(summary(checkpoint.root.at("unknown")), "posix.mkdir('cairn-must-never-make-this')");
        VERIFY_CONTAINS(checkpoint.refusals.at(0).reason, "can run commands");
        QVERIFY(!std::filesystem::exists("cairn-must-never-make-this"));
    }

    void readsATrainingCheckpoint() {
        const Value root = open("training.pt").root;
        QCOMPARE(root.at("best").number(), 0.25);
        QCOMPARE(summary(root.at("args").getIf<Object>()->state.at("classes")), "['cat', 'été']");
        QCOMPARE(typeName(root.at("scheduler").at("milestones")), "Counter");
        QVERIFY(findArray(allTensors(root), "opt.state.0.exp_avg"));
        std::string curves;
        for (const auto& [name, values] : findCurves(root))
            curves += name + summary(Value::list({values.begin(), values.end()}));
        QCOMPARE(curves, "train_losses[1.0, 0.5]history.val_acc[0.5, 0.75]metrics.mae[3.0, 2.0]");
    }

    void namesAModulesTensorsAsPythonDoes() {
        const Checkpoint checkpoint = open("whole.pt");
        QVERIFY(findArray(allTensors(checkpoint.root), "body.1.running_mean"));
        QVERIFY(findArray(allTensors(checkpoint.root), "plain_attribute"));
        VERIFY_CONTAINS(joined(checkpoint.notes), "<cycle>");
        VERIFY_CONTAINS(joined(open("cuda.pt").notes), "'cuda:0'");
        VERIFY_CONTAINS(joined(open("views.tar.pth").notes), "'cuda:1'");
    }

    void asksWhichWeights() {
        QCOMPARE(chooseWeights(open("training.pt"), {}).location, "model");
        QCOMPARE(chooseWeights(open("views.pt"), ".").location, "");
        QCOMPARE(chooseWeights(open("several.pt"), "ema.state_dict").tensors.size(), 2);
        VERIFY_FAILS_WITH(chooseWeights(open("several.pt"), {}),
                          "'generator' (2 tensors) and 'ema.state_dict' (2 tensors).");
        VERIFY_FAILS_WITH(chooseWeights(open("several.pt"), "model"), "has no weights at 'model'");
        VERIFY_FAILS_WITH(chooseWeights(open("optimizer.pt"), {}), "only an optimizer's state");
    }

    void listsAHugeFileWithoutReadingIt() {
        test::runPython("checkpoint/oracle.py", {"hollow", m_folder.path()});
        const std::int64_t before = residentBytes();
        const Checkpoint checkpoint = open("hollow.pt");
        QVERIFY(std::filesystem::file_size(checkpoint.path) > 1ULL << 32);
        QCOMPARE(allTensors(checkpoint.root).size(), 600);
        QVERIFY(residentBytes() - before < 20'000'000);
    }

    void pythonOpensWhatCairnWrote() {
        const Bytes six = Bytes::own(std::vector{0.F, 1.F, 2.F, 3.F, 4.F, 5.F});
        const Value metadata = Value::dict({{"_metadata", Value::dict({{"", Value::dict({{"version", 1}})}})}});
        saveCheckpoint(
            m_folder.path("values.pt"),
            Value::dict({
                {"nan", NAN},
                {"scalar", Array::ofFloats({}, {2.5F})},
                {"model",
                 Dict{Dict::Kind::Ordered, {{"weight", Array(DType::Float32, {3, 2}, {1, 3}, 0, six)}}, metadata}},
                {"numbers", Value::list({0, 255, 256, -1, 1LL << 31, INT64_MIN, 0.1, -HUGE_VAL})},
                {"others",
                 Value::tuple({Value(), true, false, "é😀", Bytes::own(std::string("\0\xFF", 2)), Value::tuple({}),
                               Value::list({}), Value::dict({}), Sequence{Sequence::Kind::Set, {7}}})},
                {3, "an integer key"},
                {"milestones", Dict{Dict::Kind::Counter, {{2, 1}}}},
            }));
        for (const std::string name : {"dtypes.pt", "quantized.pt", "views.pt"})
            saveWeights(m_folder.path("copy_" + name), chooseWeights(open(name), {}).tensors);

        StateDict tensors = allTensors(open("dtypes.pt").root);
        VERIFY_FAILS_WITH(saveWeights(m_folder.path("copy.safetensors"), tensors), "safetensors cannot hold");
        std::erase_if(tensors, [](const NamedArray& tensor) { return safetensorsName(tensor.array.dtype()).empty(); });
        saveWeights(m_folder.path("all.safetensors"), tensors);
        QVERIFY(open("all.safetensors").root.toStateDict() == tensors);
        // The library reads these only from version 0.8 on.
        std::erase_if(tensors, [](const NamedArray& tensor) { return tensor.name.ends_with("fnuz"); });
        saveWeights(m_folder.path("copy.safetensors"), tensors);

        // More records than a zip file without zip64 can count.
        std::vector<Value> many(1 << 16);
        for (std::size_t i = 0; i < many.size(); ++i)
            many[i] = Array::ofFloats({}, {static_cast<float>(i)});
        saveCheckpoint(m_folder.path("many.pt"), Value::list(many));
        QVERIFY(open("many.pt").root.items() == many);
        QCOMPARE(test::runPython("checkpoint/oracle.py", {"check-written", m_folder.path()}), "ok\n");
    }

    void samplesHoldTheExpectedWeights() {
        SKIP_WITHOUT_SAMPLES();
        const std::string json = readFile(test::sample("checkpoints/expected.json"));
        const QJsonObject expected = QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
        QVERIFY(!expected.isEmpty());
        for (const QString& file : expected.keys()) {
            const Checkpoint checkpoint = openCheckpoint(test::sample("checkpoints") / file.toStdString());
            const StateDict tensors = chooseWeights(checkpoint, {}).tensors;
            QCOMPARE(std::ssize(tensors), expected[file].toObject().size());
            for (const NamedArray& tensor : tensors) {
                const QJsonValue row = expected[file][QString::fromStdString(tensor.name)];
                Shape shape;
                for (const QJsonValue size : row[1].toArray())
                    shape.push_back(size.toInteger());
                QCOMPARE(describe(tensor), concat(tensor.name, ' ', row[0].toString().toStdString(), ' ',
                                                  formatShape(shape), ' ', row[2].toString().toStdString(), '\n'));
            }
        }
    }

    void samplesAreRefusedAsPythonRefusesThem() {
        SKIP_WITHOUT_SAMPLES();
        const std::string verdicts = test::runPython("checkpoint/oracle.py", {"refusals", test::sample("checkpoints")});
        for (const Path& path : std::filesystem::directory_iterator(test::sample("checkpoints"))) {
            const std::string name = path.filename();
            if (name.starts_with("lfs_pointer")) {
                VERIFY_FAILS_WITH(openCheckpoint(path), "git lfs pull");
            } else if (!name.ends_with(".json") && !name.ends_with(".tsv")) {
                QVERIFY2(test::exercise(mapFile(path)), name.c_str());
                const std::string ours = concat("== ", name, '\n', describeRefusals(openCheckpoint(path)), "==");
                QVERIFY2((verdicts + "==").find(ours) != std::string::npos, ours.c_str());
            }
        }
    }

private:
    Checkpoint open(const std::string& name) const { return openCheckpoint(m_folder.path(name)); }

    void addSpecimens() const {
        QTest::addColumn<QString>("name");
        for (const Path& path : std::filesystem::directory_iterator(m_folder.path()))
            if (path.extension() == ".weights")
                QTest::newRow(path.stem().c_str()) << QString(path.stem().c_str());
    }

    test::Scratch m_folder;
};

CAIRN_TEST_SUITE(checkpoint_python_test, PythonTest, QCoreApplication)
#include "python_test.moc"
