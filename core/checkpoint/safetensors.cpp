#include "core/checkpoint/safetensors.h"

#include "core/checkpoint/binary.h"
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

/// Turns JSON into a Value and keeps the order of the keys, which ordered_json does in quadratic time.
class HeaderParser : public Json::json_sax_t {
public:
    Value parse(std::string_view text) {
        m_open.emplace_back();
        Json::sax_parse(text, this);
        return m_open.front().front();
    }

    bool null() override { return add({}); }
    bool boolean(bool flag) override { return add(flag); }
    bool number_integer(std::int64_t number) override { return add(number); }
    bool number_unsigned(std::uint64_t number) override { return add(number); }
    bool number_float(double number, const std::string&) override { return add(number); }
    bool string(std::string& text) override { return add(text); }
    bool key(std::string& text) override { return add(text); }
    bool binary(Json::binary_t&) override { return add({}); }
    bool start_object(std::size_t) override { return open(); }
    bool start_array(std::size_t) override { return open(); }
    bool end_array() override { return add(Value::list(close())); }

    bool end_object() override {
        const std::vector<Value> items = close();
        Dict dict;
        for (std::size_t i = 0; i + 1 < items.size(); i += 2)
            dict.entries.emplace_back(items[i], items[i + 1]);
        return add(std::move(dict));
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception&) override {
        failDamaged("its safetensors header is not valid JSON at byte ", position);
    }

private:
    bool add(Value value) {
        if (++m_count > limits::values)
            failOverLimit("its header holds more than ", formatCount(limits::values), " values");
        m_open.back().push_back(std::move(value));
        return true;
    }

    bool open() {
        if (m_open.size() >= limits::depth)
            failTooDeep();
        m_open.emplace_back();
        return true;
    }

    std::vector<Value> close() {
        std::vector<Value> items = std::move(m_open.back());
        m_open.pop_back();
        return items;
    }

    std::vector<std::vector<Value>> m_open;
    std::int64_t m_count = 0;
};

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
    const Value header = HeaderParser().parse(text);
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
