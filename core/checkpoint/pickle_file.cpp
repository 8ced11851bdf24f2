#include "core/checkpoint/pickle_file.h"

#include "core/checkpoint/other_formats.h"
#include "core/checkpoint/pickle/refusals.h"
#include "core/checkpoint/pickle/storage.h"

#include <set>

namespace cairn {
namespace {

constexpr std::string_view magicNumber = "119547037146038801333356";
constexpr int legacyVersion = 1001;

bool isMagicNumber(const PickleGraph& graph) {
    return graph.nodes[graph.root].leaf == Object{"int", Value::tuple({std::string(magicNumber)})};
}

/// The file gives each storage's length in elements, and their width only where the pickle refers to it.
std::map<std::string, std::size_t> elementWidths(const PickleGraph& graph) {
    std::map<std::string, std::size_t> widths;
    std::set<NodeId> keysSeen;
    for (const PickleNode& node : graph.nodes) {
        const std::vector<NodeId>& id = graph.nodes[node.arguments].items;
        if (node.kind != PickleNode::Kind::Persistent || id.size() < 5 || !keysSeen.insert(id[2]).second)
            continue;
        if (const PickleNode& type = graph.nodes[id[1]]; type.kind == PickleNode::Kind::Global)
            widths.try_emplace(keyText(graph.nodes[id[2]].leaf), dtypeSize(storageDType(type.leaf.text())));
    }
    return widths;
}

class LegacyReader {
public:
    /// The cursor stands after the magic number. `embedded` says that its bytes are not the source's own.
    LegacyReader(FileSource& source, Cursor cursor, bool embedded)
        : m_source(source), m_cursor(std::move(cursor)), m_embedded(embedded) {}

    Value read(std::vector<Refusal>& refusals) {
        if (const Value version = readPlain(); version != legacyVersion)
            throw Error("It has version ", summary(version), " of PyTorch's legacy format, and the only one known is ",
                        legacyVersion, '.');
        readPlain(); // Describes the machine, but the storages are always little-endian.
        const PickleGraph graph = readPickle(m_cursor, m_source.mostValues());
        addRefusals(graph, refusals);
        readStorages(readPlain(), elementWidths(graph));
        return unpickle(graph, {m_source, [&](const std::string& key) { return lookUp(m_storages, key); }});
    }

private:
    Value readPlain() { return unpickle(readPickle(m_cursor, m_source.mostValues()), {m_source}); }

    std::uint64_t readLength() {
        if (m_embedded)
            return m_cursor.read<std::uint64_t>();
        const Bytes length = m_source.peek(m_cursor.position(), sizeof(std::uint64_t));
        m_cursor.skip(length.size());
        return Cursor(length).read<std::uint64_t>();
    }

    void readStorages(const Value& keys, const std::map<std::string, std::size_t>& widths) {
        for (const Value& key : keys.items()) {
            const std::size_t width = lookUp(widths, keyText(key));
            m_storages[keyText(key)] = m_cursor.elements(readLength(), width);
        }
    }

    FileSource& m_source;
    Cursor m_cursor;
    bool m_embedded;
    std::map<std::string, Bytes> m_storages;
};

Value readEmbeddedStorage(FileSource& source, const Bytes& file) {
    // Nothing is copied, but one file can be named many times, and reading it again is not free.
    source.claim(file.size());
    Cursor cursor(file);
    if (!isMagicNumber(readPickle(cursor, source.mostValues())))
        failDamaged("a tensor's storage is not in PyTorch's format");
    std::vector<Refusal> unused;
    return LegacyReader(source, cursor, true).read(unused);
}

} // namespace

bool looksLikePickle(std::string_view file) {
    // Protocols 0 and 1 have no signature, so go by how they start a value and end.
    const bool startsValue =
        file.substr(0, 1).find_first_of("(]})") == 0 || (file.starts_with('c') && file.find('\n') < file.find(' '));
    return file.starts_with('\x80') || (file.starts_with('L') && magicNumber.starts_with(file.substr(1, 20))) ||
           (startsValue && file.ends_with('.'));
}

Checkpoint readPickleFile(FileSource& source) {
    Cursor cursor(source.bytes());
    const PickleGraph first = readPickle(cursor, source.mostValues());
    Checkpoint checkpoint{.format = isMagicNumber(first) ? "legacy" : "pickle"};
    addRefusals(first, checkpoint.refusals);
    if (isMagicNumber(first)) {
        checkpoint.root = LegacyReader(source, cursor, false).read(checkpoint.refusals);
        return checkpoint;
    }
    checkpoint.root = unpickle(first, {.source = source, .loadEmbedded = [&](const Bytes& file) {
                                           return readEmbeddedStorage(source, file);
                                       }});
    if (const std::string type = typeName(checkpoint.root);
        type.starts_with("torch.distributed.") && type.ends_with(".Metadata"))
        throw Error(explainDistributedCheckpoint());
    checkpoint.refusals.push_back(
        {"plain pickle", "pickle.dump wrote it, and torch.load reads only what torch.save writes."});
    if (cursor.remaining() > 0)
        source.note(concat("Its first pickle is followed by ", formatBytes(static_cast<double>(cursor.remaining())),
                           " that Cairn does not read."));
    return checkpoint;
}

} // namespace cairn
