#include "core/checkpoint/pickle/storage.h"

#include "core/checkpoint/pickle/rebuild.h"

namespace cairn {

DType storageDType(std::string_view className) {
    return dtypeOfStorage(className.substr(className.rfind('.') + 1)).value_or(DType::UInt8);
}

Array wholeStorage(DType dtype, const Bytes& bytes) {
    return {dtype, {static_cast<std::int64_t>(bytes.size() / dtypeSize(dtype))}, bytes};
}

const Bytes& Storages::fetch(const std::string& key, DType dtype) {
    const auto [entry, isNew] = m_fetched.try_emplace(key);
    if (isNew) {
        const Bytes bytes = m_context.storage(key);
        entry->second = m_context.bigEndian ? swapBytes(bytes, dtype, m_context.source) : bytes;
    }
    return entry->second;
}

Value Storages::resolve(const Value& persistentId) {
    if (m_context.persistent)
        return m_context.persistent(persistentId);
    const auto* id = persistentId.getIf<Sequence>();
    // Legacy files keep the source text of each module class: ('module', class, file name, source).
    if (id && id->items.size() == 4 && id->items[0] == "module")
        return id->items[1];
    // ('storage', class, key, device, size), and in legacy files a view: None or (key, offset, size).
    if (!id || id->items.size() < 5 || id->items[0] != "storage" || !m_context.storage)
        return Object{"pickle.persistent_id", Value::tuple({persistentId})};

    const DType dtype = storageDType(typeName(id->items[1]));
    if (id->items[3] != "cpu")
        m_context.source.note("It has tensors that were saved on " + summary(id->items[3]) +
                              ". Without that device, torch.load needs map_location='cpu'.");
    const Bytes& bytes = fetch(keyText(id->items[2]), dtype);
    if (id->items.size() > 5 && !id->items[5].isNone()) {
        const Array view(dtype, {itemOf(id->items[5], 2).integer()}, {1}, itemOf(id->items[5], 1).integer(), bytes);
        return Value(view).madeBy({"view of a storage"});
    }
    // The record's own length is what counts: TorchScript gives one storage several sizes.
    const Value whole = wholeStorage(dtype, bytes);
    // Only the tensors in it know the width of an untyped storage's elements, so its bytes are still reversed.
    const bool isReversed = m_context.bigEndian && typeName(id->items[1]).ends_with("UntypedStorage");
    return whole.madeBy({isReversed ? "big-endian storage" : std::string(storageOrigin)});
}

} // namespace cairn
