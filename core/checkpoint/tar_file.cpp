#include "core/checkpoint/tar_file.h"

#include "core/base/parse_number.h"
#include "core/checkpoint/pickle/rebuild.h"
#include "core/checkpoint/pickle/refusals.h"
#include "core/checkpoint/pickle/storage.h"
#include "core/checkpoint/shape_from.h"

#include <algorithm>

namespace cairn {
namespace {

using Members = std::map<std::string, Bytes>;

/// Only the first few, so that an archive of anything else is turned down at once.
Members leadingMembers(const Bytes& file) {
    constexpr std::size_t block = 512;
    constexpr int mostMembers = 32;
    Members members;
    Cursor cursor(file);
    for (int count = 0; count < mostMembers && cursor.remaining() >= block; ++count) {
        const std::string_view header = cursor.text(block);
        const auto field = [&](std::size_t start, std::size_t length) {
            const std::string_view padded = header.substr(start, length);
            return padded.substr(0, padded.find('\0'));
        };
        const auto size = parseNumber<std::uint64_t>(trimmed(field(124, 12)), 8);
        if (field(257, 5) != "ustar" || !size)
            break;
        // The extended header that Python puts before each member passes for one more.
        members[std::string(field(0, 100))] = cursor.bytes(*size);
        cursor.skip((block - *size % block) % block);
    }
    return members;
}

class TarReader {
public:
    TarReader(FileSource& source, Members members)
        : m_source(source),
          m_members(std::move(members)),
          m_context{source, [this](const std::string& key) { return lookUp(m_storageBytes, key); }},
          m_storages(m_context) {}

    Checkpoint read() && {
        m_checkpoint.refusals.push_back(
            {"tar format", "PyTorch 0.1 wrote it, and the safe loader does not read that."});
        readStorages(member("storages"));
        readTensors(member("tensors"));
        Cursor pickle = member("pickle");
        // A module's class comes with its source: (class, file name, text). Anything else is a key.
        const auto resolve = [this](const Value& id) {
            return id.getIf<Sequence>() ? itemOf(id, 0) : lookUp(m_objects, keyText(id));
        };
        m_checkpoint.root = readValue(pickle, m_source.mostValues(), resolve);
        return std::move(m_checkpoint);
    }

private:
    Cursor member(const std::string& name) const {
        if (!m_members.contains(name))
            failIncomplete("its tar archive lacks ", inQuotes(name));
        return Cursor(m_members.at(name));
    }

    Value readValue(Cursor& cursor, std::int64_t mostInstructions, std::function<Value(const Value&)> resolve = {}) {
        const PickleGraph graph = readPickle(cursor, mostInstructions);
        addRefusals(graph, m_checkpoint.refusals);
        return unpickle(graph, {.source = m_source, .persistent = std::move(resolve)});
    }

    /// A count, or the short tuple before a storage or a tensor.
    Value readHeading(Cursor& cursor) { return readValue(cursor, 100); }

    /// Each is (key, device, class), its length and its elements. Last come the views: (key, whole, offset, length).
    void readStorages(Cursor cursor) {
        std::map<std::string, Value> headings;
        const auto add = [&](const Value& key, const Value& heading, const Value& view) {
            m_objects[keyText(key)] = m_storages.resolve(
                Value::tuple({"storage", itemOf(heading, 2), itemOf(heading, 0), itemOf(heading, 1), Value(), view}));
        };
        for (std::int64_t left = readHeading(cursor).integer(); left > 0; --left) {
            const Value heading = readHeading(cursor);
            const Value& key = itemOf(heading, 0);
            const std::size_t width = dtypeSize(storageDType(typeName(itemOf(heading, 2))));
            m_storageBytes[keyText(key)] = cursor.elements(cursor.read<std::uint64_t>(), width);
            headings[keyText(key)] = heading;
            add(key, heading, {});
        }
        const Value views = readValue(cursor, m_source.mostValues());
        for (const Value& view : views.items())
            add(itemOf(view, 0), lookUp(headings, keyText(itemOf(view, 1))),
                Value::tuple({itemOf(view, 0), itemOf(view, 2), itemOf(view, 3)}));
    }

    /// Each is (key, storage, class), the number of dimensions, their sizes and strides, and an offset.
    void readTensors(Cursor cursor) {
        for (std::int64_t left = readHeading(cursor).integer(); left > 0; --left) {
            const Value heading = readHeading(cursor);
            const auto dimensions = cursor.read<std::uint32_t>();
            cursor.skip(4); // Whatever followed that number in the writer's memory.
            const Value sizes = readSizes(cursor, dimensions);
            const Value strides = readSizes(cursor, dimensions);
            const auto offset = cursor.read<std::int64_t>();
            const Value storage = storageOf(heading);
            // A tensor without dimensions was an empty one then.
            m_objects[keyText(itemOf(heading, 0))] =
                dimensions == 0 && storage.array().size() == 0
                    ? Value(storage.array())
                    : rebuild({"torch._utils._rebuild_tensor", Value::tuple({storage, offset, sizes, strides})},
                              m_context);
        }
    }

    Value readSizes(Cursor& cursor, std::int64_t count) {
        requireFewDimensions(count);
        m_source.countValues(count);
        std::vector<Value> sizes(count);
        std::ranges::generate(sizes, [&] { return cursor.read<std::int64_t>(); });
        return Value::tuple(std::move(sizes));
    }

    /// An empty tensor may have none, and then only its class, such as "torch.LongTensor", gives its dtype.
    Value storageOf(const Value& heading) const {
        if (!itemOf(heading, 1).isNone())
            return lookUp(m_objects, keyText(itemOf(heading, 1)));
        const std::string type = typeName(itemOf(heading, 2));
        return wholeStorage(storageDType(type.substr(0, type.rfind("Tensor")) + "Storage"), {});
    }

    FileSource& m_source;
    Members m_members;
    std::map<std::string, Bytes> m_storageBytes;
    PickleContext m_context;
    Storages m_storages;
    /// Storages and tensors, whose keys were their addresses.
    std::map<std::string, Value> m_objects;
    Checkpoint m_checkpoint{.format = "tar"};
};

} // namespace

std::optional<Checkpoint> readTarFile(FileSource& source) {
    Members members = leadingMembers(source.bytes());
    if (!members.contains("sys_info") && !members.contains("storages"))
        return {};
    return TarReader(source, std::move(members)).read();
}

} // namespace cairn
