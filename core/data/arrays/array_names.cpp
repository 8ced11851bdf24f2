#include "core/data/arrays/array_names.h"

#include "core/base/lists.h"

#include <algorithm>

namespace cairn {
namespace {

using Words = std::vector<std::string>;

/// The likeliest first.
constexpr auto targetWords = std::to_array<std::string_view>({"y", "labels", "label", "targets", "target"});
constexpr auto inputWords = std::to_array<std::string_view>({"x", "images", "features", "inputs", "input", "data"});
constexpr auto partWords = std::to_array<std::pair<std::string_view, Split>>({{"train", Split::Fit},
                                                                              {"training", Split::Fit},
                                                                              {"val", Split::Validation},
                                                                              {"valid", Split::Validation},
                                                                              {"validation", Split::Validation},
                                                                              {"dev", Split::Validation},
                                                                              {"test", Split::Test},
                                                                              {"testing", Split::Test}});

std::optional<Split> partNamed(std::string_view word) {
    const std::string lower = lowercased(word);
    for (const auto& [known, part] : partWords)
        if (lower == known)
            return part;
    return std::nullopt;
}

bool isXOrY(std::string_view word) {
    return word.size() == 1 && mentions(word, {"x", "y"});
}

/// A word ends at a separator, before a capital that follows a small letter, and inside "xtrain" or "testy".
Words wordsOf(std::string_view name) {
    if (name.size() > 1 && isXOrY(name.substr(0, 1)) && partNamed(name.substr(1)))
        return {std::string(name.substr(0, 1)), std::string(name.substr(1))};
    if (const std::size_t last = name.size() - 1;
        name.size() > 1 && isXOrY(name.substr(last)) && partNamed(name.substr(0, last)))
        return {std::string(name.substr(0, last)), std::string(name.substr(last))};
    Words words(1);
    char before = 0;
    for (const char letter : name) {
        const bool separates = std::string_view("_-. ").find(letter) != std::string_view::npos;
        if (separates || (before >= 'a' && before <= 'z' && letter >= 'A' && letter <= 'Z'))
            words.emplace_back();
        if (!separates)
            words.back() += letter;
        before = letter;
    }
    return words;
}

} // namespace

PartedName partedName(std::string_view name) {
    PartedName parted{.name = std::string(name)};
    if (Words words = wordsOf(name); words.size() > 1) {
        const auto marker = partNamed(words.back()) ? words.end() - 1 : words.begin();
        parted.part = partNamed(*marker);
        words.erase(marker);
        if (parted.part)
            parted.name = joined(words, "_");
    }
    if (isXOrY(parted.name))
        parted.name = lowercased(parted.name);
    return parted;
}

std::string likelyTargetAmong(std::span<const std::string> names) {
    for (const std::string_view word : targetWords)
        if (const std::optional<std::size_t> at = findNameLoosely(names, word))
            return names[*at];
    return std::ranges::is_permutation(names, Words{"arr_0", "arr_1"}) ? "arr_1" : "";
}

bool isPlainInputName(std::string_view name) {
    return name == "x" || name == "arr_0";
}

std::optional<Path> targetsBeside(const Path& file) {
    const auto wordsOfFile = [](const Path& path) {
        return lowercased(path.extension().string()) == ".npy" ? mapped(wordsOf(path.stem().string()), lowercased)
                                                               : Words();
    };
    const Words own = wordsOfFile(file);
    if (own.empty())
        return std::nullopt;
    std::map<Words, Path> beside;
    std::error_code unlisted;
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::absolute(file).parent_path(), unlisted)) {
        // Of Y.npy and y.npy, always the same one.
        Path& known = beside[wordsOfFile(entry.path())];
        known = std::max(known, entry.path());
    }
    for (const std::string_view input : inputWords) {
        Words wanted = own;
        const auto place = std::ranges::find(wanted, input);
        if (place == wanted.end())
            continue;
        for (const std::string_view target : targetWords) {
            *place = target;
            if (const auto found = beside.find(wanted); found != beside.end())
                return found->second;
        }
    }
    return std::nullopt;
}

} // namespace cairn
