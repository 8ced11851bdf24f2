#include "core/checkpoint/pickle/pickler.h"

#include "core/base/dotted_path.h"
#include "core/base/unicode.h"
#include "core/checkpoint/binary.h"
#include "core/checkpoint/pickle/opcode.h"
#include "core/checkpoint/pickle/refusals.h"
#include "core/checkpoint/pickle/storage.h"

#include <bit>
#include <map>

namespace cairn {
namespace {

Value tupleOf(const Shape& sizes) {
    return Value::tuple({sizes.begin(), sizes.end()});
}

/// The same for all the copies of one value. Null for a number or None.
const void* identityOf(const Value& value) {
    for (const void* held : std::initializer_list<const void*>{
             value.origin(), value.getIf<std::string>(), value.getIf<Bytes>(), value.getIf<Array>(),
             value.getIf<Sequence>(), value.getIf<Dict>(), value.getIf<Object>()})
        if (held)
            return held;
    return nullptr;
}

class Pickler {
public:
    explicit Pickler(Pickling pickling) : m_asRead(pickling == Pickling::AsRead) {}

    Pickled run(const Value& root) && {
        emit(Opcode::Proto, std::uint8_t{2});
        write(root);
        emit(Opcode::Stop);
        return std::move(m_out);
    }

private:
    template <std::integral... Integers>
    void emit(Opcode opcode, Integers... operands) {
        m_out.program += static_cast<char>(opcode);
        (appendLittleEndian(m_out.program, operands), ...);
    }

    void write(const Value& value) {
        const void* const identity = m_asRead ? identityOf(value) : nullptr;
        if (!identity)
            return writePlain(value);
        if (const auto known = m_memo.find(identity); known != m_memo.end())
            return emit(Opcode::LongBinGet, known->second.first);
        if (!value.origin())
            writePlain(value);
        else if (value.origin()->type == storageOrigin)
            writeStorage(value.array());
        else
            writeObject(*value.origin());
        const auto key = static_cast<std::uint32_t>(m_memo.size());
        m_memo.try_emplace(identity, key, value);
        emit(Opcode::LongBinPut, key);
    }

    void writePlain(const Value& value) {
        if (const auto* flag = value.getIf<bool>())
            emit(*flag ? Opcode::NewTrue : Opcode::NewFalse);
        else if (const auto* whole = value.getIf<std::int64_t>())
            writeInteger(*whole);
        else if (const auto* number = value.getIf<double>())
            emit(Opcode::BinFloat, __builtin_bswap64(std::bit_cast<std::uint64_t>(*number)));
        else if (const auto* text = value.getIf<std::string>())
            writeText(withBytesEscaped(*text));
        else if (const auto* bytes = value.getIf<Bytes>())
            writeCall("_codecs", "encode", {latin1ToUtf8(bytes->text()), "latin1"});
        else if (const auto* array = value.getIf<Array>())
            writeTensor(*array);
        else if (const auto* sequence = value.getIf<Sequence>())
            writeSequence(*sequence);
        else if (const auto* dict = value.getIf<Dict>())
            writeDict(*dict);
        else if (const auto* object = value.getIf<Object>())
            writeObject(*object);
        else
            emit(Opcode::None);
    }

    void writeObject(const Object& object) {
        if (!isAllowedGlobal(object.type) || !object.state.isNone() || !object.contents.isNone())
            throw UnsafeToLoad("It would hold a ", object.type, ", and Cairn writes only tensors and plain data.");
        const auto [module, name] = splitKey(object.type);
        if (object.arguments.isNone())
            writeGlobal(module, name);
        else
            writeCall(module, name, object.arguments.items());
    }

    void writeInteger(std::int64_t number) {
        if (std::in_range<std::uint8_t>(number))
            emit(Opcode::BinInt1, static_cast<std::uint8_t>(number));
        else if (std::in_range<std::int32_t>(number))
            emit(Opcode::BinInt, static_cast<std::int32_t>(number));
        else
            emit(Opcode::Long1, std::uint8_t{sizeof number}, number);
    }

    void writeText(std::string_view text) {
        if (!std::in_range<std::uint32_t>(text.size()))
            throw Error("It would hold a text of over 4 GB, which torch.load cannot read.");
        emit(Opcode::BinUnicode, static_cast<std::uint32_t>(text.size()));
        m_out.program += text;
    }

    void writeGlobal(std::string_view module, std::string_view name) {
        emit(Opcode::Global);
        m_out.program.append(module).append("\n").append(name).append("\n");
    }

    void writeCall(std::string_view module, std::string_view name, const std::vector<Value>& arguments) {
        writeGlobal(module, name);
        writeMarked(arguments, Opcode::Tuple);
        emit(Opcode::Reduce);
    }

    void writeAll(const std::vector<Value>& items) {
        for (const Value& item : items)
            write(item);
    }

    void writeMarked(const std::vector<Value>& items, Opcode closing) {
        emit(Opcode::Mark);
        writeAll(items);
        emit(closing);
    }

    void writeSequence(const Sequence& sequence) {
        if (sequence.kind == Sequence::Kind::Set)
            return writeCall("__builtin__", "set", {Value::list(sequence.items)});
        if (sequence.kind == Sequence::Kind::Tuple)
            return writeMarked(sequence.items, Opcode::Tuple);
        emit(Opcode::EmptyList);
        if (!sequence.items.empty())
            writeMarked(sequence.items, Opcode::Appends);
    }

    void writeDict(const Dict& dict) {
        if (dict.kind == Dict::Kind::Counter)
            return writeCall("collections", "Counter", {Value::dict(dict.entries)});
        if (dict.kind == Dict::Kind::Ordered)
            writeCall("collections", "OrderedDict", {});
        else
            emit(Opcode::EmptyDict);
        if (!dict.entries.empty()) {
            emit(Opcode::Mark);
            for (const auto& [key, value] : dict.entries)
                writeAll({key, value});
            emit(Opcode::SetItems);
        }
        if (dict.kind == Dict::Kind::Ordered && !dict.attributes.isNone()) {
            write(dict.attributes);
            emit(Opcode::Build);
        }
    }

    void writeStorage(const Array& array) {
        const bool typed = !storageName(array.dtype()).empty();
        std::size_t key = m_out.storages.size();
        if (m_asRead)
            key = m_storageKeys.try_emplace({array.storage().data(), array.size(), array.dtype()}, key).first->second;
        if (key == m_out.storages.size())
            m_out.storages.push_back(array);
        emit(Opcode::Mark);
        writeText("storage");
        writeGlobal(typed ? "torch" : "torch.storage", typed ? storageName(array.dtype()) : "UntypedStorage");
        writeAll({std::to_string(key), "cpu", typed ? array.size() : array.byteSize()});
        emit(Opcode::Tuple);
        emit(Opcode::BinPersId);
    }

    void writeQuantization(const Quantization& quantization) {
        const auto& [axis, scales, zeroPoints] = quantization;
        emit(Opcode::Mark);
        writeGlobal("torch", axis ? "per_channel_affine" : "per_tensor_affine");
        if (axis)
            writeAll({Array(DType::Float64, {std::ssize(scales)}, Bytes::own(scales)),
                      Array(DType::Int64, {std::ssize(zeroPoints)}, Bytes::own(zeroPoints)), *axis});
        else
            writeAll({scales.front(), zeroPoints.front()});
        emit(Opcode::Tuple);
    }

    void writeTensor(const Array& array) {
        const bool typed = !storageName(array.dtype()).empty();
        const Quantization* quantization = array.quantization();
        writeGlobal("torch._utils", quantization ? "_rebuild_qtensor"
                                    : typed      ? "_rebuild_tensor_v2"
                                                 : "_rebuild_tensor_v3");
        emit(Opcode::Mark);
        writeStorage(m_asRead ? wholeStorage(array.dtype(), array.storage()) : array);
        writeAll({m_asRead ? array.offset() : 0, tupleOf(array.shape()),
                  tupleOf(m_asRead ? array.strides() : rowMajorStrides(array.shape()))});
        if (quantization)
            writeQuantization(*quantization);
        // requires_grad and the backward hooks.
        writeAll({false, Dict{Dict::Kind::Ordered}});
        if (!typed)
            writeGlobal("torch", dtypeName(array.dtype()));
        emit(Opcode::Tuple);
        emit(Opcode::Reduce);
    }

    bool m_asRead;
    Pickled m_out;
    /// Each value is kept, so that no other can take its address.
    std::map<const void*, std::pair<std::uint32_t, Value>> m_memo;
    std::map<std::tuple<const std::byte*, std::int64_t, DType>, std::size_t> m_storageKeys;
};

} // namespace

Pickled pickleValue(const Value& root, Pickling pickling) {
    return Pickler(pickling).run(root);
}

} // namespace cairn
