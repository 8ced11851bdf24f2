#include "core/experiment/network_file.h"

#include "core/experiment/source_call.h"
#include "core/network/python/reading/needed_source.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStringDecoder>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// Most of a notebook is its pictures.
constexpr std::size_t largestNotebook = 200'000'000;
/// How many folders above the script's own its imports may reach.
constexpr int foldersAbove = 2;

QByteArray bytesOf(const Path& path, std::size_t limit) {
    const File file(path, File::Mode::Read);
    if (file.stamp().size > limit)
        throw Error(path.string(), " is larger than the limit of ", formatBytes(static_cast<double>(limit)),
                    " for a network's source.");
    return QByteArray::fromStdString(file.read(0, limit));
}

QString decoded(const QByteArray& bytes) {
    return QStringDecoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8))(bytes);
}

std::string withPlainLineEnds(QString text) {
    return text.replace("\r\n", "\n").replace('\r', '\n').toStdString();
}

std::string notebookCode(const Path& path) {
    const QJsonObject notebook = QJsonDocument::fromJson(decoded(bytesOf(path, largestNotebook)).toUtf8()).object();
    if (!notebook["cells"].isArray())
        throw Error(path.string(), " is not a Jupyter notebook of format 4, or is damaged.");
    std::string code;
    std::int64_t number = 0;
    for (const auto& cell : notebook["cells"].toArray()) {
        ++number;
        if (cell.toObject()["cell_type"] != "code")
            continue;
        const QString source = cell.toObject()["source"].toVariant().toStringList().join("");
        code += python::cellMark(number) + withPlainLineEnds(source) + '\n';
    }
    if (code.size() > python::largestSource)
        throw Error("The code in ", path.string(), " is longer than the limit of ", formatCount(python::largestSource),
                    " bytes.");
    return code;
}

std::string codeOf(const Path& path) {
    return lowercased(path.extension().string()) == ".ipynb"
               ? notebookCode(path)
               : withPlainLineEnds(decoded(bytesOf(path, python::largestSource)));
}

} // namespace

bool hasSourceName(const Path& file) {
    const std::string ending = lowercased(file.extension().string());
    return ending == ".py" || ending == ".ipynb";
}

std::string withSourceRead(const std::string& network, const Path& folder) {
    if (!namesSourceFile(network))
        return network;
    const auto reference = python::splitReference(trimmed(network));
    const Path script = fs::absolute(folder / reference->first).lexically_normal();
    if (!fs::exists(script))
        throw Error("The network's source, ", script.string(), ", does not exist.");
    Path root = script.parent_path();
    for (int level = 0; level < foldersAbove; ++level)
        root = root.parent_path();
    const auto exists = [&](const std::string& path) {
        std::error_code ignored;
        return path.ends_with('/') ? fs::is_directory(root / path, ignored) : fs::is_regular_file(root / path, ignored);
    };
    const auto read = [&](const std::string& path) -> std::optional<std::string> {
        try {
            return codeOf(root / path);
        } catch (const Error&) {
            return std::nullopt;
        }
    };
    return python::sourceText(
        python::gatherFiles({script.lexically_relative(root).generic_string(), codeOf(script)}, exists, read),
        reference->second);
}

} // namespace cairn
