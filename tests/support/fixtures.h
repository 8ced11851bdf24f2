#pragma once

#include "core/platform/file.h"
#include "core/platform/process.h"

#include <QTemporaryDir>
#include <QTest>

/// Ends tests/FOLDER/NAME_test.cpp, with FOLDER_NAME_test as the first argument.
#define CAIRN_TEST_SUITE(entry, Suite, Application)                                                                    \
    int entry(int argc, char** argv) {                                                                                 \
        const Application application(argc, argv);                                                                     \
        Suite suite;                                                                                                   \
        return QTest::qExec(&suite, argc, argv);                                                                       \
    }

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string whole(text);                                                                                 \
        QVERIFY2(whole.find(part) != std::string::npos, whole.c_str());                                                \
    } while (false)

#define VERIFY_FAILS_WITH(statement, part) VERIFY_CONTAINS(cairn::test::errorOf([&] { statement; }), part)

#define SKIP_WITHOUT_SAMPLES()                                                                                         \
    do {                                                                                                               \
        if (std::filesystem::exists(cairn::test::sample("")))                                                          \
            break;                                                                                                     \
        QVERIFY2(qEnvironmentVariableIsEmpty("CAIRN_REQUIRE_SAMPLES"), "The folder of real sample files is absent.");  \
        QSKIP("The folder of real sample files is absent.");                                                           \
    } while (false)

namespace cairn::test {

/// A folder that lasts for one test.
class Scratch {
public:
    Path path(const Path& name = {}) const { return Path(m_folder.path().toStdString()) / name; }
    Path write(const Path& name, std::string_view contents) const;

private:
    QTemporaryDir m_folder;
};

Path sourceFile(const Path& relative);
Path sample(const Path& relative);
/// A program of this build, such as "cairn-cli".
Path program(const Path& name);

/// Runs a script under tests/ in real Python PyTorch and returns its output. Throws if the script fails.
std::string runPython(const Path& script, const std::vector<std::string>& arguments);

/// The message of the cairn::Error that `action` throws, or "(no error)".
std::string errorOf(const std::function<void()>& action);

} // namespace cairn::test
