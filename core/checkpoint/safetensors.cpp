#include "core/checkpoint/safetensors.h"

#include "core/checkpoint/binary.h"
#include "core/checkpoint/json.h"
#include "core/checkpoint/limits.h"
#include "core/checkpoint/shape_from.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace cairn {
namespace {

using Json = nlohmann::json;

/// The limit of the format's own library.
constexpr std::uint64_t longestHeader = 100'000'000;

Array readTensor(const Value& description, const Bytes& data) {
    const std::optional<DType> dtype = dtypeOfSafetensors(description.at("dtype").text());
    if (!dtype)
        throw Error("PyTorch has no dtype for ", summary(description.at("dtype")), '.');
    Shape shape = shapeFrom(description.at("shape"));
    // Safetensors counts four-bit values, where PyTorch counts pairs of them.
    if (dtype == DType::Float4E2M1FNx2 && !shape.empty())
        shape.back() /= 2;
    const std::vector<Value>& offsets = description.at("data_offsets").items();
    if (offsets.size() != 2 || offsets[0].integer() < 0 || offsets[1].integer() < offsets[0].integer())
        throw Error("Its data_offsets, ", summary(description.at("data_offsets")), ", are not a range.");
    const std::int64_t length = offsets[1].integer() - offsets[0].integer();
    Array array(*dtype, shape, Cursor(data, offsets[0].integer()).bytes(length));
    if (array.byteSize() != length)
        throw Error("Its shape ", formatShape(shape), " needs ", array.byteSize(), " bytes, but it has ", length, '.');
    return array;
}

} // namespace

bool looksLikeSafetensors(std::string_view file) {
    return file.size() > 8 && file[8] == '{' && file.substr(4, 4) == std::string(4, '\0');
}

Checkpoint readSafetensors(const Bytes& file) {
    Cursor cursor(file);
    const std::string_view text = cursor.text(cursor.read<std::uint64_t>());
    if (text.size() > longestHeader)
        failOverLimit("its header is longer than ", formatBytes(longestHeader));
    const Value header = parseJson(text);
    const Bytes data = cursor.bytes(cursor.remaining());

    Dict tensors;
    std::unordered_set<std::string_view> names;
    std::size_t claimed = 0;
    for (const auto& [name, description] : header.entries()) {
        if (!names.insert(name.text()).second)
            failDamaged("it has two tensors named ", inQuotes(name.text()));
        if (name.text() == safetensorsMetadata) {
            tensors.attributes = Value::dict({{name, description}});
            continue;
        }
        try {
            claimed += tensors.entries.emplace_back(name, readTensor(description, data)).second.array().byteSize();
        } catch (const Error& error) {
            throw Error("The tensor ", inQuotes(name.text()), " cannot be read. ", error.what());
        }
        if (claimed > data.size())
            failDamaged("the bytes of its tensors overlap");
    }
    return {.format = "safetensors", .root = std::move(tensors)};
}

SafetensorsLayout layOutSafetensors(const StateDict& state, const Value& metadata) {
    // Wide elements first, so that every tensor is aligned. The header keeps the caller's order.
    std::vector<std::size_t> order(state.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return dtypeSize(state[i].array.dtype()); });
    SafetensorsLayout layout;
    std::vector<std::int64_t> starts(state.size());
    std::int64_t end = 0;
    for (const std::size_t i : order)
        starts[i] = std::exchange(end, end + layout.tensors.emplace_back(state[i].array).byteSize());

    Json texts = metadata.isNone() ? Json{{"format", "pt"}} : Json::object();
    if (!metadata.isNone())
        for (const auto& [key, value] : metadata.entries())
            texts[key.text()] = value.text();
    std::string text = concat("{\"", safetensorsMetadata, "\":", texts.dump());
    std::unordered_set<std::string_view> names{safetensorsMetadata};
    for (std::size_t i = 0; i < state.size(); ++i) {
        const auto& [name, array] = state[i];
        if (safetensorsName(array.dtype()).empty())
            throw Error("The tensor ", inQuotes(name), " is ", dtypeName(array.dtype()),
                        ", which safetensors cannot hold. Save it as a .pt file.");
        if (!names.insert(name).second)
            throw Error("The name ", inQuotes(name), " is taken, and safetensors needs each name only once.");
        Shape shape = array.shape();
        if (array.dtype() == DType::Float4E2M1FNx2) {
            if (shape.empty() || __builtin_mul_overflow(shape.back(), 2, &shape.back()))
                throw Error("Safetensors has no shape for the four-bit ", inQuotes(name), ". Save it as a .pt file.");
        }
        text += concat(',', Json(name).dump(-1, ' ', false, Json::error_handler_t::replace), R"(:{"dtype":")",
                       safetensorsName(array.dtype()), R"(","shape":)", Json(shape).dump(), R"(,"data_offsets":[)",
                       starts[i], ',', starts[i] + array.byteSize(), "]}");
    }
    text += '}';
    text.resize((text.size() + 7) / 8 * 8, ' ');
    appendLittleEndian(layout.header, std::uint64_t{text.size()});
    layout.header += text;
    return layout;
}

} // namespace cairn
