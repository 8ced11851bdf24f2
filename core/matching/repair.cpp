#include "core/matching/repair.h"

#include "core/base/dotted_path.h"
#include "core/matching/folding.h"
#include "core/matching/head.h"
#include "core/matching/layer_groups.h"
#include "core/network/operations/catalog.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

using Status = KeyMatch::Status;

/// How well a file fits: keys that find a place, and then those that also have its shape.
std::pair<std::int64_t, std::int64_t> fitOf(const StateDict& file, const Network& network) {
    const MatchReport report = matchKeys(file, network);
    return {report.loadable() + std::ssize(report.keys(Status::SizeMismatch)), report.loadable()};
}

/// "" and the leading parts of the keys that still leave a layer and a name: "a." and "a.b." of "a.b.c.weight".
std::vector<std::string> prefixesOf(const std::vector<std::string>& keys) {
    constexpr std::size_t most = 12;
    std::map<std::string, int> counts;
    for (const std::string& key : keys)
        for (std::string path = splitKey(splitKey(key).first).first; !path.empty(); path = splitKey(path).first)
            ++counts[path + '.'];
    std::vector<std::string> prefixes;
    prefixes.reserve(counts.size());
    for (const auto& [prefix, count] : counts)
        prefixes.push_back(prefix);
    std::ranges::stable_sort(prefixes, std::greater(), [&](const std::string& prefix) { return counts.at(prefix); });
    prefixes.resize(std::min(prefixes.size(), most));
    prefixes.insert(prefixes.begin(), "");
    return prefixes;
}

std::string originOf(const std::string& prefix) {
    std::vector<std::string> wrappers;
    std::string rest = prefix;
    for (const auto& [mark, wrapper] :
         {std::pair<std::string_view, const char*>{"module.", "DataParallel"}, {"_orig_mod.", "torch.compile"}})
        if (const std::size_t at = rest.find(mark); at != std::string::npos) {
            rest.erase(at, mark.size());
            wrappers.emplace_back(wrapper);
        }
    return !rest.empty() ? "" : concat(", which ", listed(wrappers), " added");
}

Repair prefixChange(const StateDict& file, const std::string& from, const std::string& to) {
    Repair repair{.kind = "prefix"};
    repair.description = to.empty()     ? concat("Remove the prefix ", inQuotes(from), originOf(from), '.')
                         : from.empty() ? concat("Add the prefix ", inQuotes(to), '.')
                                        : concat("Change the prefix ", inQuotes(from), " to ", inQuotes(to), '.');
    for (const NamedArray& named : file)
        if (named.name.starts_with(from))
            repair.renames.emplace_back(named.name, to + named.name.substr(from.size()));
    return repair;
}

/// torch.compile on a child, rather than on the whole model, leaves its mark in the middle of the keys.
Repair innerCompileMarks(const StateDict& file) {
    constexpr std::string_view mark = "_orig_mod.";
    Repair repair{"prefix", concat("Remove ", inQuotes(mark), ", which torch.compile added, from inside the keys.")};
    for (const NamedArray& named : file) {
        std::string key = named.name;
        for (std::size_t at = 0; (at = key.find(mark)) != std::string::npos;)
            key.erase(at, mark.size());
        if (key != named.name)
            repair.renames.emplace_back(named.name, key);
    }
    return repair;
}

bool makesDuplicates(const StateDict& renamed) {
    std::set<std::string_view> names;
    return !std::ranges::all_of(renamed, [&](const NamedArray& named) { return names.insert(named.name).second; });
}

std::optional<Repair> prefixRepair(const StateDict& file, const Network& network) {
    const MatchReport report = matchKeys(file, network);
    std::optional<Repair> best;
    auto bestFit = fitOf(file, network);
    const auto consider = [&](Repair repair) {
        const StateDict renamed = applyRepair(file, repair);
        if (const auto fit = fitOf(renamed, network); fit > bestFit && !makesDuplicates(renamed)) {
            bestFit = fit;
            best = std::move(repair);
        }
    };
    const std::vector<std::string> wanted = prefixesOf(report.keys(Status::Missing));
    for (const std::string& from : prefixesOf(report.keys(Status::Unexpected)))
        for (const std::string& to : wanted)
            consider(prefixChange(file, from, to));
    consider(innerCompileMarks(file));
    return best;
}

bool areAlike(const LayerGroup& file, const LayerGroup& own, bool inSizeToo) {
    return std::ranges::equal(file.shapes, own.shapes, [&](const auto& theirs, const auto& ours) {
        return theirs.first == ours.first &&
               std::ranges::equal(theirs.second, ours.second, [&](std::int64_t size, std::int64_t wanted) {
                   return !inSizeToo || size == wanted || wanted == unknownSize;
               });
    });
}

/// The file's layer for each of the network's: the first unused one that is alike. Empty unless all pair off.
std::map<std::string, std::string> pairLayers(std::vector<LayerGroup> file, const std::vector<LayerGroup>& own,
                                              bool inSizeToo) {
    std::map<std::string, std::string> moves;
    for (const LayerGroup& layer : own) {
        const auto partner = std::ranges::find_if(file, [&](auto& group) { return areAlike(group, layer, inSizeToo); });
        if (partner == file.end())
            return {};
        if (partner->path != layer.path)
            moves[partner->path] = layer.path;
        file.erase(partner);
    }
    return file.empty() ? moves : decltype(moves)();
}

std::optional<Repair> pairingRepair(const StateDict& file, const Network& network) {
    if (matchKeys(file, network).keys(Status::Missing).empty())
        return std::nullopt;
    std::vector<std::pair<std::string, Shape>> keys;
    for (const Entry& entry : network.entries())
        keys.emplace_back(entry.key, entry.shape);
    const std::vector<LayerGroup> theirs = groupByLayer(file);
    std::map<std::string, std::string> moves = pairLayers(theirs, groupByLayer(keys), true);
    if (moves.empty())
        moves = pairLayers(theirs, groupByLayer(keys), false);
    if (moves.empty())
        return std::nullopt;

    const auto withoutDigits = [](std::string path) {
        std::erase_if(path, isDigit);
        return path;
    };
    bool onlyNumbers = true;
    std::vector<std::string> shown;
    for (const LayerGroup& group : theirs) {
        if (const auto move = moves.find(group.path); move != moves.end()) {
            onlyNumbers = onlyNumbers && withoutDigits(move->first) == withoutDigits(move->second);
            shown.push_back(concat(move->first.empty() ? "" : move->first + '.', "* to ", move->second, ".*"));
        }
    }
    Repair repair{
        onlyNumbers ? "renumber" : "rename",
        concat(onlyNumbers ? "Renumber " : "Pair the layers by order and shape: rename ", listed(shown, 6), '.')};
    for (const NamedArray& named : file)
        if (const auto [path, name] = splitKey(named.name); moves.contains(path))
            repair.renames.emplace_back(named.name, concat(moves.at(path), '.', name));
    return repair;
}

/// Gives a layer's call the sizes of the file's tensor.
void resize(Call& call, const Module& layer, const Shape& sizes, std::vector<std::string>& changes) {
    Arguments arguments = layer.arguments;
    takeSizes(*layer.kind, arguments, sizes);
    const std::string before = formatCall(layer.arguments.canonical());
    const std::string after = formatCall(arguments.canonical());
    call.arguments = arguments.canonical().arguments;
    const bool newWidth =
        layer.kind->family == OperationKind::Family::Projection && layer.entries[0].shape[0] != sizes[0];
    if (before != after)
        changes.push_back(
            concat(newWidth ? concat("width ", sizes[0], " in ") : "", "layer ", layer.path, ": ", after));
}

std::optional<Repair> widthRepair(const StateDict& file, const Network& network) {
    const MatchReport report = matchKeys(file, network);
    if (report.keys(Status::SizeMismatch).empty() || network.isFromPython())
        return std::nullopt;
    std::vector<Call> calls = network.calls();
    std::vector<std::string> changes;
    const std::vector<std::string> head = headKeys(network);
    auto layer = network.modules().begin();
    forEachCall(calls, [&](Call& call) {
        const Module& own = **layer++;
        if (own.entries.empty())
            return;
        const auto row = std::ranges::find(report.rows, own.entries[0].key, &KeyMatch::key);
        if (row->status != Status::SizeMismatch || row->fileShape->size() != row->networkShape->size())
            return;
        // The number of outputs is the task's, and not the file's to change.
        Shape sizes = *row->fileShape;
        if (std::ranges::count(head, row->key) > 0)
            sizes[0] = row->networkShape->front();
        resize(call, own, sizes, changes);
    });
    Repair repair{
        "width", concat("Give the network the file's sizes: ", listed(changes, 4), '.'), {}, formatCalls(calls)};
    try {
        const Network resized(repair.network, network.input());
        const bool helps = fitOf(file, resized) > fitOf(file, network) && resized.output() == network.output();
        return helps ? std::optional(repair) : std::nullopt;
    } catch (const Error&) {
        // The file's sizes do not chain in this network, so it is no repair.
        return std::nullopt;
    }
}

/// Whether the file fills the whole network, apart from a head with another number of outputs.
bool fillsButForHead(const MatchReport& report, const Network& network) {
    const std::vector<std::string> head = headKeys(network);
    return std::ranges::all_of(report.rows, [&](const KeyMatch& row) {
        if (row.status != Status::SizeMismatch)
            return row.status != Status::Missing;
        return std::ranges::count(head, row.key) > 0 && !row.fileShape->empty() &&
               std::ranges::equal(std::span(*row.fileShape).subspan(1), std::span(*row.networkShape).subspan(1));
    });
}

/// Whether a layer that the network lacks may feed one that it has, whose weights would then mean nothing.
bool lacksAnEarlierLayer(const StateDict& file, const Network& network) {
    const std::vector<std::string> own = network.layersWithWeights();
    const std::vector<LayerGroup> groups = likelyOrders(groupByLayer(file))[0];
    const auto isOwn = [&](const LayerGroup& group) { return std::ranges::count(own, group.path) > 0; };
    return std::any_of(std::find_if(groups.rbegin(), groups.rend(), isOwn), groups.rend(), [&](const auto& group) {
        return !isOwn(group) && (group.shapeOf("weight").size() > 1 || group.shapes.contains("running_mean"));
    });
}

std::optional<Repair> dropRepair(const StateDict& file, const Network& network) {
    const MatchReport report = matchKeys(file, network);
    const std::vector<std::string> extra = report.keys(Status::Unexpected);
    if (extra.empty() || !fillsButForHead(report, network) || lacksAnEarlierLayer(file, network))
        return std::nullopt;
    Repair repair{"drop",
                  concat("Leave out ", counted(std::ssize(extra), "key"), " that the network has no place for (",
                         listed(extra, 3), "). Whatever they did is lost.")};
    for (const std::string& key : extra)
        repair.renames.emplace_back(key, "");
    return repair;
}

std::optional<Repair> headRepair(const StateDict& file, const Network& network) {
    const MatchReport report = matchKeys(file, network);
    const auto row = std::ranges::find(report.rows, Status::SizeMismatch, &KeyMatch::status);
    if (row == report.rows.end() || report.loadable() == 0 || !fillsButForHead(report, network) ||
        !report.keys(Status::Unexpected).empty())
        return std::nullopt;
    return Repair{"head", concat("Train a new head: layer ", splitKey(row->key).first, " has ",
                                 counted(row->fileShape->front(), "output"), " in the file and ",
                                 row->networkShape->front(), " here. All the other layers load.")};
}

std::optional<Repair> neededFolding(const StateDict& file, const Network&) {
    return foldingRepair(file);
}

/// A few keys can always be made to fit, such as those of one block of a deep network.
bool isWorthLoading(const MatchReport& report, const StateDict& file, const Network& network) {
    const auto ownKeys = std::ssize(network.entries()) - std::ssize(report.keys(Status::Defaulted));
    const std::ptrdiff_t layers = std::ssize(network.layersWithWeights());
    const auto fileLayers =
        std::ranges::count_if(groupByLayer(file), [](auto& one) { return one.shapes.contains("weight"); });
    return 2 * report.loadable() >= ownKeys && 3 * layers >= fileLayers;
}

} // namespace

std::vector<Repair> proposeRepairs(const StateDict& given, const Network& givenNetwork) {
    StateDict file = given;
    Network network = givenNetwork;
    std::vector<Repair> repairs;
    for (const auto propose : {neededFolding, prefixRepair, pairingRepair, widthRepair, dropRepair, headRepair}) {
        if (matchKeys(file, network).matches())
            break;
        if (std::optional<Repair> repair = propose(file, network)) {
            file = applyRepair(file, *repair);
            if (!repair->network.empty())
                network = Network(repair->network);
            repairs.push_back(std::move(*repair));
        }
    }
    return isWorthLoading(matchKeys(file, network), given, network) ? repairs : std::vector<Repair>();
}

StateDict applyRepair(const StateDict& file, const Repair& repair) {
    const std::map<std::string_view, std::string_view> renames(repair.renames.begin(), repair.renames.end());
    StateDict renamed;
    for (const auto& [name, array] : file) {
        const auto rename = renames.find(name);
        if (rename == renames.end())
            renamed.push_back({name, array});
        else if (const Array* computed = findArray(repair.computed, rename->second); !rename->second.empty())
            renamed.push_back({std::string(rename->second), computed ? *computed : array});
    }
    return renamed;
}

} // namespace cairn
