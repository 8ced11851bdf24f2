#include "tests/checkpoint/exercise.h"

#include "core/base/unicode.h"
#include "core/checkpoint/curves.h"
#include "core/checkpoint/pickle/pickler.h"
#include "core/checkpoint/pickle/refusals.h"
#include "core/checkpoint/statistics.h"
#include "core/checkpoint/tree.h"
#include "core/checkpoint/weights.h"

#include <numeric>

namespace cairn::test {
namespace {

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

void requireUtf8(const std::string& text) {
    require(validUtf8(text) == text, "All text is valid UTF-8.");
}

void exerciseTensor(const Array& array) {
    const Statistics statistics = statisticsOf(array);
    const std::vector<std::int64_t> counts = histogramOf(array, statistics.min, statistics.max, 7);
    require(std::reduce(counts.begin(), counts.end()) == statistics.count - statistics.nans - statistics.infinities,
            "A histogram from the least to the greatest counts every finite element.");
}

void walk(const Value& value) {
    requireUtf8(summary(value));
    requireUtf8(typeName(value));
    if (const auto* text = value.getIf<std::string>())
        requireUtf8(*text);
    if (const auto* array = value.getIf<Array>())
        exerciseTensor(*array);
    for (const auto& [name, child] : childrenOf(value))
        walk(child);
}

void rewrite(const Value& root) {
    std::vector<Refusal> refusals;
    try {
        Cursor cursor(Bytes::own(pickleValue(root, Pickling::AsRead).program));
        addRefusals(readPickle(cursor, INT64_MAX), refusals);
    } catch (const UnsafeToLoad&) {
        return;
    }
    require(refusals.empty(), "What is written again has nothing that the safe loader refuses.");
}

} // namespace

bool exercise(const Bytes& file) {
    Checkpoint checkpoint;
    try {
        checkpoint = readCheckpoint(file, "input");
    } catch (const Error& error) {
        requireUtf8(error.what());
        return false;
    }
    walk(checkpoint.root);
    rewrite(checkpoint.root);
    for (const std::string& note : checkpoint.notes)
        requireUtf8(note);
    for (const Refusal& refusal : checkpoint.refusals)
        requireUtf8(refusal.name);
    for (const NamedArray& tensor : allTensors(checkpoint.root))
        requireUtf8(tensor.name);
    for (const WeightSet& set : findWeightSets(checkpoint))
        require(!set.tensors.empty(), "A set of weights has tensors.");
    for (const StoredCurve& curve : findCurves(checkpoint.root))
        require(curve.values.size() >= 2, "A curve has at least two points.");
    return true;
}

} // namespace cairn::test
