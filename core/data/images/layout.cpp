#include "core/data/images/layout.h"

#include "core/base/lists.h"
#include "core/data/images/part_name.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

using Form = PartName::Form;
/// The folders that are parts. It is empty where they are classes.
using Roles = std::map<Path, ImagePart>;

std::string nameOf(const Path& folder) {
    return folder.filename();
}

std::string listedNames(const std::vector<Path>& folders) {
    return listed(mapped(folders, [](const Path& folder) { return inQuotes(nameOf(folder)); }), 4);
}

/// Unpacking train.zip into a folder of its own leaves train/train, and others ship train/images.
const Folder& openPart(const Folder& root, const Path& path) {
    const Folder& folder = root.open(path);
    if (folder.folders.size() != 1)
        return folder;
    const Path& only = folder.folders.front();
    if (root.format1)
        return nameOf(only) == nameOf(path) ? folder.open(only) : folder;
    const PartName name(only);
    const bool wraps =
        nameOf(only) == nameOf(path) || name.isGeneric || (name.part && name.part == PartName(path).part);
    return wraps ? openPart(folder, only) : folder;
}

Layout::Part partOf(ImagePart role, const Path& origin, const Folder& folder) {
    return {role, origin,
            mapped(folder.folders, [&](const Path& inner) { return std::pair(nameOf(inner), &folder.open(inner)); })};
}

Roles rolesInFormat1(const Folder& root) {
    Roles roles;
    bool trainHasFolders = false;
    for (const Path& folder : root.folders) {
        if (const auto part = imagePartNamed(nameOf(folder))) {
            roles.emplace(folder, *part);
            trainHasFolders |= part == ImagePart::Train && !root.open(folder).folders.empty();
        }
    }
    return trainHasFolders || roles.size() == root.folders.size() ? roles : Roles();
}

/// A folder that is a part or a class.
struct Candidate {
    Path path;
    PartName name;
    /// How many images lie below each of its folders that has any.
    std::map<std::string, std::int64_t> inner;
    std::int64_t loose = 0;
    std::int64_t images = 0;

    bool couldBePart() const { return 2 * loose < images; }
    bool isPlain() const { return name.form >= Form::Plain; }

    bool hasClassesOf(const Candidate& other) const {
        const std::size_t shared =
            std::ranges::count_if(inner, [&](const auto& entry) { return other.inner.contains(entry.first); });
        return couldBePart() && shared > 0 && 2 * shared >= std::min(inner.size(), other.inner.size());
    }

    /// As a training part does its test part.
    bool outweighs(const Candidate& other) const {
        return std::ranges::all_of(other.inner, [&](const auto& entry) {
            return inner.contains(entry.first) && inner.at(entry.first) >= 2 * entry.second;
        });
    }
};

std::vector<Candidate> candidatesIn(const Folder& root, const Progress& progress) {
    std::vector<Candidate> candidates;
    for (const Path& path : root.folders) {
        // Beside the parts, a folder such as lost+found does no harm.
        if (!isReadable(path))
            continue;
        const Folder& folder = openPart(root, path);
        Candidate candidate{path, PartName(path), {}, std::ssize(folder.images), std::ssize(folder.images)};
        for (const Path& inner : folder.folders) {
            for (const Folder* const below : foldersFrom(folder.open(inner), progress)) {
                if (!below->images.empty())
                    candidate.inner[nameOf(inner)] += std::ssize(below->images);
                candidate.images += std::ssize(below->images);
            }
        }
        if (candidate.images > 0)
            candidates.push_back(std::move(candidate));
    }
    return candidates;
}

[[noreturn]] void failAsAmbiguous(const Folder& root, const std::vector<Candidate>& candidates) {
    throw Error("Cairn cannot tell whether ", listedNames(mapped(candidates, &Candidate::path)), " in ",
                root.path.string(),
                " are classes or parts of the data. If they are parts, name them train, val and test, or name one as "
                "data.source and another as data.validation. If they are classes, move each one's images out of "
                "its sub-folders.");
}

/// The folder that is most surely a part, or null.
const Candidate* leadAmong(const std::vector<Candidate>& candidates) {
    const auto sureness = [](const Candidate& one) {
        return std::tuple(one.name.part && one.couldBePart(), one.name.part == ImagePart::Train, one.name.form);
    };
    const Candidate& lead = *std::ranges::max_element(candidates, {}, sureness);
    return lead.name.part && lead.couldBePart() ? &lead : nullptr;
}

/// Of several folders that name one part, as train and train_augmented do, only the plainest count.
Roles rolesOf(const std::vector<const Candidate*>& parts) {
    Roles roles;
    for (const Candidate* const one : parts)
        if (std::ranges::none_of(parts, [&](const Candidate* other) {
                return other->name.part == one->name.part && other->name.form > one->name.form;
            }))
            roles.emplace(one->path, *one->name.part);
    return roles;
}

/// Empty if the others are classes, and so is `lead`. Nothing if there is no telling.
std::optional<Roles> rolesAround(const Candidate& lead, const std::vector<Candidate>& candidates) {
    std::vector<const Candidate*> named{&lead};
    std::vector<const Candidate*> others;
    bool sure = lead.isPlain();
    std::int64_t images = 0;
    for (const Candidate& one : candidates) {
        images += one.images;
        const bool isTwin = one.name.subject == lead.name.subject;
        sure |= isTwin && one.name.isToPredict;
        if (&one == &lead || one.name.isToPredict)
            continue;
        if (one.name.part && (isTwin || one.isPlain() || one.hasClassesOf(lead))) {
            named.push_back(&one);
            sure |= isTwin && one.name.part != lead.name.part;
        } else {
            others.push_back(&one);
        }
    }
    const bool trains = lead.name.part == ImagePart::Train;
    const bool paired = std::ranges::any_of(named, [&](auto* one) { return one->name.part != lead.name.part; });
    std::vector<const Candidate*> alike = others;
    std::erase_if(alike, [&](const Candidate* one) { return !one->hasClassesOf(lead); });

    if (paired)
        return alike.empty() || (sure && trains) ? std::optional(rolesOf(named)) : std::nullopt;
    if (!sure || (!trains && alike.empty() && !others.empty()))
        return Roles();
    // "train" is also a class, beside "bus" and "car", and "test" is one beside "control".
    const bool couldBeClass = lead.name.form == Form::Exact && lowercased(nameOf(lead.path)) != "training";
    if (others.empty() || (alike.empty() && !couldBeClass))
        return rolesOf(named);
    if (couldBeClass)
        return others.size() > 1 && 2 * lead.images < images ? std::optional(Roles()) : std::nullopt;
    const Candidate& other = *alike.front();
    if (alike.size() > 1 || (trains ? other.images >= lead.images : other.images <= lead.images))
        return std::nullopt;
    Roles roles = rolesOf(named);
    roles.emplace(other.path, trains ? ImagePart::Validation : ImagePart::Train);
    return roles;
}

/// Whether they all hold the same several folders, as both parts and classes can.
bool holdTheSame(const std::vector<Candidate>& candidates) {
    return candidates.size() > 1 && std::ranges::all_of(candidates, [&](const Candidate& one) {
               return one.inner.size() > 1 && one.hasClassesOf(candidates.front());
           });
}

/// Whether folders that hold the same are named as sets are, or are as few and as uneven as parts are.
bool lookLikeParts(const std::vector<Candidate>& candidates) {
    const Candidate& largest = *std::ranges::max_element(candidates, {}, &Candidate::images);
    const auto isSmaller = [&](const Candidate& one) { return &one == &largest || largest.outweighs(one); };
    return std::ranges::all_of(candidates, [](const Candidate& one) { return one.name.isGeneric; }) ||
           (candidates.size() <= 3 && std::ranges::all_of(candidates, isSmaller));
}

Roles rolesIn(const Folder& root, const std::vector<Candidate>& candidates) {
    if (const Candidate* const lead = leadAmong(candidates)) {
        const std::optional<Roles> roles = rolesAround(*lead, candidates);
        if (!roles)
            failAsAmbiguous(root, candidates);
        return *roles;
    }
    // Parts that lack class folders must not become the classes.
    const auto isNamedAsPart = [&](const Candidate& one) {
        return one.name.isToPredict || (one.name.part && one.name.subject == candidates.front().name.subject);
    };
    Roles roles;
    for (const Candidate& one : candidates)
        if (one.name.part)
            roles.emplace(one.path, *one.name.part);
    const bool trains = std::ranges::any_of(roles, [](const auto& role) { return role.second == ImagePart::Train; });
    return trains && std::ranges::all_of(candidates, isNamedAsPart) ? roles : Roles();
}

/// cat/train, cat/test, dog/train and dog/test. Has no parts if the folders are anything else.
Layout partsInsideClasses(const Folder& root, const std::vector<Candidate>& candidates) {
    std::map<ImagePart, Layout::Part> parts;
    Layout layout{.unused = root.folders};
    bool partsHoldImages = false;
    for (const Candidate& one : candidates) {
        const Folder& folder = openPart(root, one.path);
        std::set<ImagePart> roles;
        for (const Path& inner : folder.folders) {
            const PartName name(inner);
            if (name.form < Form::Plain || !roles.insert(*name.part).second)
                return {};
            partsHoldImages |= !folder.open(inner).images.empty() || folder.open(inner).folders.size() == 1;
            Layout::Part& part = parts.try_emplace(*name.part, Layout::Part{*name.part, inner}).first->second;
            part.classes.emplace_back(nameOf(one.path), &folder.open(inner));
        }
        if (!roles.contains(ImagePart::Train) || !one.couldBePart())
            return {};
        std::erase(layout.unused, one.path);
    }
    if (!partsHoldImages)
        throw Error(listedNames(mapped(candidates, &Candidate::path)), " in ", root.path.string(),
                    " each hold parts with class folders. Name the one you want as the source.");
    layout.parts = mapped(parts, [](const auto& entry) { return entry.second; });
    return layout;
}

Layout layoutWith(const Folder& root, const Roles& roles) {
    if (roles.empty())
        return {{partOf(ImagePart::Train, root.path, root)}};
    Layout layout;
    for (const Path& folder : root.folders) {
        if (const auto role = roles.find(folder); role != roles.end())
            layout.parts.push_back(partOf(role->second, folder, openPart(root, folder)));
        else
            layout.unused.push_back(folder);
    }
    return layout;
}

} // namespace

Layout layoutOf(const Folder& root, const Progress& progress) {
    if (root.format1)
        return layoutWith(root, rolesInFormat1(root));
    const std::vector<Candidate> candidates = candidatesIn(root, progress);
    if (candidates.empty())
        return layoutWith(root, {});
    const Roles roles = rolesIn(root, candidates);
    if (roles.empty())
        if (Layout inside = partsInsideClasses(root, candidates); !inside.parts.empty())
            return inside;

    Layout layout = layoutWith(root, roles);
    for (const auto& [folder, role] : roles)
        if (!PartName(folder).part)
            layout.notes.push_back(concat("The folder ", inQuotes(nameOf(folder)), " is taken as the ",
                                          role == ImagePart::Train ? "training" : "validation",
                                          " part, because it holds the same classes as the other."));
    if (roles.empty() && holdTheSame(candidates)) {
        if (lookLikeParts(candidates))
            failAsAmbiguous(root, candidates);
        layout.notes.push_back(concat("The classes are ", listedNames(mapped(candidates, &Candidate::path)),
                                      ", and not the folders that each of them holds. If they are parts of the data "
                                      "instead, name them train, val and test."));
    }
    return layout;
}

} // namespace cairn
