#include "core/base/error.h"
#include "core/platform/new_folder.h"
#include "tests/support/fixtures.h"

#include <set>
#include <sys/wait.h>
#include <unistd.h>

using namespace cairn;
namespace fs = std::filesystem;
using Names = std::set<std::string>;

namespace {

Names namesIn(const Path& folder) {
    Names names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        names.insert(entry.path().filename());
    return names;
}

/// Drafts two files in a process that then dies with no cleaning up.
void dieMaking(const Path& folder, bool publishes) {
    if (const pid_t child = ::fork(); child != 0) {
        ::waitpid(child, nullptr, 0);
        return;
    }
    NewFolder made(folder);
    replaceFile(made.draft() / "first", "1");
    replaceFile(made.draft() / "last", "2");
    if (publishes)
        test::errorOf([&] { made.publish("last"); });
    std::_Exit(0);
}

} // namespace

class NewFolderTest : public QObject {
    Q_OBJECT
private slots:
    void aDeadProcessLeavesNothingInTheWay() {
        const test::Scratch scratch;
        dieMaking(scratch.path("new"), false);
        QVERIFY(!fs::exists(scratch.path("new")));
        {
            NewFolder made(scratch.path("new/"));
            VERIFY_FAILS_WITH(NewFolder(scratch.path("new")), "being written by another");
            replaceFile(made.draft() / "other", "3");
            made.publish();
        }
        QCOMPARE(namesIn(scratch.path()), Names{"new"});
        QCOMPARE(namesIn(scratch.path("new")), Names{"other"});
    }

    void halfOfAPublicationIsTakenBack() {
        const test::Scratch scratch;
        scratch.write("mine", "");
        // No file can be renamed over a folder, so publishing stops there.
        fs::create_directory(scratch.path("last"));
        dieMaking(scratch.path(), true);
        QVERIFY(fs::exists(scratch.path("first")));
        clearUnfinished(scratch.path());
        QCOMPARE(namesIn(scratch.path()), (Names{"last", "mine"}));
    }

    void aWholePublicationStays() {
        const test::Scratch scratch;
        dieMaking(scratch.path(), true);
        clearUnfinished(scratch.path());
        QCOMPARE(namesIn(scratch.path()), (Names{"first", "last"}));
    }

    void aHeldFolderIsNamedAsPeopleKnowIt() {
        const test::Scratch scratch;
        const HeldFolder held = NewFolder(scratch.path("one")).publish();
        fs::rename(scratch.path("one"), scratch.path("two (deleted)"));
        QCOMPARE(held.place().filename(), "two (deleted)");
        fs::remove(scratch.path("two (deleted)"));
        fs::create_directory(scratch.path("two (deleted)"));
        VERIFY_FAILS_WITH(replaceFile(held.path() / "file", ""), "/two (deleted)/file: No such file");
    }
};

CAIRN_TEST_SUITE(base_new_folder_test, NewFolderTest, QCoreApplication)
#include "new_folder_test.moc"
