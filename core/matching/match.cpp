#include "core/matching/match.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

namespace cairn {
namespace {

using Status = KeyMatch::Status;

bool counterIsOptional(const std::string& key, const Value& metadata) {
    const Value* layer = metadata.find(splitKey(key).first);
    const Value* version = layer ? layer->find("version") : nullptr;
    return !version || !version->isNumber() || version->number() < 2;
}

KeyMatch matchEntry(const Entry& entry, const Array* array, const Value& metadata) {
    KeyMatch row{.key = entry.key, .networkShape = entry.shape};
    const bool isCounter = entry.role == Entry::Role::Counter;
    if (!array) {
        row.status = isCounter && counterIsOptional(entry.key, metadata) ? Status::Defaulted : Status::Missing;
        return row;
    }
    row.fileShape = array->shape();
    row.fileDtype = array->dtype();
    Shape& shape = *row.networkShape;
    for (std::size_t axis = 0; axis < shape.size() && shape.size() == array->shape().size(); ++axis)
        if (shape[axis] == unknownSize)
            shape[axis] = array->shape()[axis];
    if (shape != array->shape() && !(isCounter && array->shape() == Shape{1}))
        row.status = Status::SizeMismatch;
    else if (array->dtype() != entry.dtype())
        row.status = Status::OtherDtype;
    return row;
}

/// PyTorch walks the modules in order, and each lists the keys that reach it and that it cannot place.
void sortAsPyTorchFinds(std::vector<KeyMatch>& unexpected, const Network& network) {
    std::map<std::string, std::size_t> order{{"", 0}};
    for (const Module* module : network.modules())
        order.emplace(module->path, order.size());
    std::ranges::stable_sort(unexpected, {}, [&](const KeyMatch& row) {
        std::string path = splitKey(row.key).first;
        while (!order.contains(path))
            path = splitKey(path).first;
        return order.at(path);
    });
}

std::string torchSize(const Shape& shape) {
    return concat("torch.Size(", shape.empty() ? "[]" : formatOpenShape(shape), ')');
}

} // namespace

std::vector<std::string> MatchReport::keys(Status status) const {
    std::vector<std::string> found;
    for (const KeyMatch& row : rows)
        if (row.status == status)
            found.push_back(row.key);
    return found;
}

std::int64_t MatchReport::loadable() const {
    return std::ranges::count_if(rows, &KeyMatch::loads);
}

bool MatchReport::matches() const {
    return std::ranges::all_of(rows, [](const KeyMatch& row) { return row.status <= Status::Defaulted; });
}

std::string MatchReport::faults() const {
    std::vector<std::string> parts;
    for (const auto& [status, one, several] : {std::tuple{Status::Missing, "missing key", "missing keys"},
                                               {Status::Unexpected, "unexpected key", "unexpected keys"},
                                               {Status::SizeMismatch, "size mismatch", "size mismatches"}})
        if (const std::int64_t count = std::ssize(keys(status)); count > 0)
            parts.push_back(counted(count, one, several));
    return listed(parts);
}

std::string MatchReport::verdict() const {
    if (matches())
        return concat("All ", counted(loadable(), "key"), " match, so PyTorch would load this file.");
    return concat("PyTorch would refuse this load: ", faults(), loadable() == 0 ? ", and no key that fits." : ".");
}

std::string MatchReport::pytorchError() const {
    std::string text;
    for (const auto& [status, word] : {std::pair{Status::Missing, "Missing"}, {Status::Unexpected, "Unexpected"}})
        if (const std::vector<std::string> names = keys(status); !names.empty())
            text += concat("\n\t", word, " key(s) in state_dict: \"", joined(names, "\", \""), "\". ");
    for (const KeyMatch& row : rows)
        if (row.status == Status::SizeMismatch)
            text +=
                concat("\n\tsize mismatch for ", row.key, ": copying a param with shape ", torchSize(*row.fileShape),
                       " from checkpoint, the shape in current model is ", torchSize(*row.networkShape), '.');
    return text.empty() ? "" : concat("Error(s) in loading state_dict for ", networkClass, ':', text);
}

std::vector<std::string> MatchReport::notes() const {
    std::vector<std::string> notes;
    if (const std::int64_t count = std::ssize(keys(Status::OtherDtype)); count > 0)
        notes.push_back(concat(counted(count, "tensor"), " of another dtype would be converted to the network's."));
    if (!keys(Status::Defaulted).empty())
        notes.emplace_back("The file has no num_batches_tracked, as BatchNorm before PyTorch 0.4.1 had none. "
                           "It starts at 0, which changes no output.");
    return notes;
}

MatchReport matchKeys(const StateDict& file, const Network& network, const Value& metadata) {
    std::unordered_map<std::string_view, const Array*> unplaced;
    for (const NamedArray& named : file)
        unplaced.emplace(named.name, &named.array);
    MatchReport report{.networkClass = network.root().arguments.name()};
    for (const Entry& entry : network.entries()) {
        const auto found = unplaced.extract(entry.key);
        report.rows.push_back(matchEntry(entry, found ? found.mapped() : nullptr, metadata));
        report.rows.back().place = network.describeLine(entry.line);
    }
    std::vector<KeyMatch> unexpected;
    for (const auto& [name, array] : file)
        if (unplaced.contains(name))
            unexpected.push_back({name, Status::Unexpected, array.shape(), std::nullopt, array.dtype()});
    sortAsPyTorchFinds(unexpected, network);
    extend(report.rows, unexpected);
    return report;
}

std::string KeyMatch::statusText() const {
    constexpr std::array names{"matched",       "converted from ", "absent, and starts at 0",
                               "size mismatch", "missing",         "unexpected"};
    return concat(names[static_cast<std::size_t>(status)], status == Status::OtherDtype ? dtypeName(fileDtype) : "");
}

} // namespace cairn
