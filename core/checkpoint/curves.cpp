#include "core/checkpoint/curves.h"

#include "core/base/dotted_path.h"
#include "core/base/text.h"
#include "core/checkpoint/limits.h"
#include "core/checkpoint/tree.h"
#include "core/checkpoint/weights.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

namespace cairn {
namespace {

/// Enough for records such as {'train': {'loss': 0.5}}.
constexpr int recordLevels = 3;

std::set<std::string> wordsOf(std::string_view path) {
    std::string spaced = lowercased(path);
    std::ranges::replace_if(spaced, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    std::istringstream stream(spaced);
    return {std::istream_iterator<std::string>(stream), {}};
}

bool namesMeasure(std::string_view path) {
    const std::string lower = lowercased(path);
    const std::set<std::string> words = wordsOf(path);
    const auto hasWord = [&](const char* word) { return words.contains(word); };

    const auto endsWith = [&](const char* end) { return lower.ends_with(end); };
    if (isParameterName(path) || std::ranges::any_of(std::array{"weights", ".epoch", ".epochs", ".step"}, endsWith))
        return false;
    return mentions(path, {"loss", "accura", "history", "metric", "perplexit", "reward", "score"}) || endsWith("acc") ||
           endsWith("f1") ||
           std::ranges::any_of(std::array{"acc",  "accs",      "err",    "error", "errors", "cost",  "costs", "auc",
                                          "mse",  "mae",       "rmse",   "psnr",  "ppl",    "iou",   "miou",  "dice",
                                          "prec", "precision", "recall", "hist",  "curve",  "curves"},
                               hasWord);
}

/// The items of a list, or the values of a dict whose keys are epochs.
std::vector<Value> stepsOf(const Value& value) {
    if (const auto* sequence = value.getIf<Sequence>(); sequence && sequence->kind != Sequence::Kind::Set)
        return sequence->items;
    std::vector<Value> steps;
    if (const auto* dict = value.getIf<Dict>())
        for (const auto& [key, item] : dict->entries) {
            if (!key.getIf<std::int64_t>())
                return {};
            steps.push_back(item);
        }
    return steps;
}

class Search {
public:
    std::vector<StoredCurve> run(const Value& root) && {
        visit(root, "");
        return std::move(m_curves);
    }

private:
    void visit(const Value& value, const std::string& path) {
        if (const auto* array = value.getIf<Array>())
            return addTensor(*array, path);
        const std::vector<Value> steps = stepsOf(value);
        if (addNumbers(steps, path))
            return;
        addColumns(steps, path, recordLevels);
        for (const auto& [name, child] : childrenOf(value))
            visit(child, childPath(path, name));
    }

    void addTensor(const Array& array, const std::string& path) {
        if (array.shape().size() != 1 || array.size() < 2 || array.size() > m_pointsLeft || !namesMeasure(path))
            return;
        m_pointsLeft -= array.size();
        array.read(0, m_curves.emplace_back(StoredCurve{path, std::vector<double>(array.size())}).values);
    }

    /// Says whether the steps are numbers, whether or not they make a curve.
    bool addNumbers(const std::vector<Value>& steps, const std::string& path) {
        const auto numbers = std::ranges::count_if(steps, &Value::isNumber);
        if (numbers < 2 || numbers + std::ranges::count_if(steps, &Value::isNone) < std::ssize(steps))
            return false;
        if (path.empty() || namesMeasure(path)) {
            StoredCurve& curve = m_curves.emplace_back(StoredCurve{path.empty() ? "values" : path});
            for (const Value& step : steps)
                curve.values.push_back(step.isNone() ? NAN : step.number());
        }
        return true;
    }

    /// Records need not all have the same keys: some trainers log validation in records of its own.
    void addColumns(const std::vector<Value>& records, const std::string& path, int levels) {
        std::vector<std::string> order;
        std::map<std::string, std::vector<Value>> columns;
        for (const Value& record : records)
            if (const auto* dict = record.getIf<Dict>())
                for (const auto& [key, cell] : dict->entries) {
                    std::vector<Value>& column = columns[keyText(key)];
                    if (column.empty())
                        order.push_back(keyText(key));
                    column.push_back(cell);
                }
        for (const std::string& name : order)
            if (!addNumbers(columns[name], childPath(path, name)) && levels > 1)
                addColumns(columns[name], childPath(path, name), levels - 1);
    }

    std::vector<StoredCurve> m_curves;
    /// A tensor can be far larger as doubles than in the file.
    std::int64_t m_pointsLeft = limits::values;
};

} // namespace

std::vector<StoredCurve> findCurves(const Value& root) {
    return Search().run(root);
}

} // namespace cairn
