#include "core/base/array.h"
#include "core/base/error.h"
#include "core/platform/mapped_file.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class FileTest : public QObject {
    Q_OBJECT
private slots:
    void aMappedFileThatIsWrittenOverIsAnError() {
        const test::Scratch scratch;
        const std::string before(100'000, 'a');
        const Bytes cut = mapFile(scratch.write("cut", before));
        VERIFY_FAILS_WITH(cut.guard([&] {
            scratch.write("cut", "");
            QVERIFY(cut.text() != before);
        }),
                          "has changed");

        const Array renamedOver(DType::UInt8, {100'000}, mapFile(scratch.write("kept", before)));
        replaceFile(scratch.path("kept"), "b");
        QCOMPARE(renamedOver.floats().back(), 'a');

        const Array rewritten(DType::UInt8, {100'000}, mapFile(scratch.write("other", before)));
        scratch.write("other", std::string(100'001, 'b'));
        VERIFY_FAILS_WITH(rewritten.floats(), "has changed");
    }

    void replacesContents() {
        const test::Scratch scratch;
        const Path path = scratch.write("a.txt", "old");
        const Bytes before = mapFile(path);
        replaceFile(path, "new");
        QCOMPARE(readFile(path), "new");
        QCOMPARE(before.text(), "old");
    }

    void aWriteThatFailsPartwayLosesNothing() {
        const test::Scratch scratch;
        const Path path = scratch.write("best.pt", "old");
        std::filesystem::create_symlink("/dev/full", scratch.path(".best.pt.part"));
        VERIFY_FAILS_WITH(replaceFile(path, "new"), concat("Cannot write ", path.string(), ": No space left"));
        QCOMPARE(readFile(path), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
    }

    void namesWhatCannotBeRead() {
        const test::Scratch scratch;
        VERIFY_FAILS_WITH(mapFile(scratch.path("absent")), "absent: No such file");
        VERIFY_FAILS_WITH(mapFile(scratch.path()), "it is a folder");
    }

    void aLockEndsWithItsHolder() {
        const test::Scratch scratch;
        const Path path = scratch.write("lock", "");
        auto holder = std::make_unique<File>(path, File::Mode::ReadWrite);
        QVERIFY(holder->tryLock());
        QVERIFY(!File(path, File::Mode::ReadWrite).tryLock());
        holder.reset();
        QVERIFY(File(path, File::Mode::ReadWrite).tryLock());
    }
};

CAIRN_TEST_SUITE(base_file_test, FileTest, QCoreApplication)
#include "file_test.moc"
