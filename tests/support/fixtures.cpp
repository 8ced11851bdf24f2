#include "tests/support/fixtures.h"

#include "core/base/error.h"

#include <fstream>

namespace cairn::test {

Path Scratch::write(const Path& name, std::string_view contents) const {
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << contents;
    return path(name);
}

Path sourceFile(const Path& relative) {
    return Path(CAIRN_SOURCE) / relative;
}

Path sample(const Path& relative) {
    return (Path(CAIRN_SAMPLES) / relative).lexically_normal();
}

Path program(const Path& name) {
    return Path(QCoreApplication::applicationDirPath().toStdString()) / name;
}

std::string runPython(const Path& script, const std::vector<std::string>& arguments) {
    std::vector<std::string> words{"-B", sourceFile("tests" / script)};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const ProcessOutcome outcome = runProcess(sourceFile(".deps/python/bin/python"), words);
    if (outcome.status != 0)
        throw std::runtime_error(concat(script, " failed:\n", outcome.out, outcome.err));
    return outcome.out;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

} // namespace cairn::test
