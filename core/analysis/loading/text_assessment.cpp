#include "core/analysis/loading/text_assessment.h"

#include "core/analysis/loading/source_solving.h"
#include "core/analysis/network_reading.h"
#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/network/python/reading/source.h"

namespace cairn {
namespace {

/// A solved text differs from the given one only above the code, so places are alike when counted from the end.
std::optional<TextSpan> spanIn(const std::string& text, TextSpan span, const WeightFile& file) {
    try {
        const std::size_t fromEnd = solvedNetwork(text, file, false).size() - span.offset;
        const std::size_t size = text.size() + (text.ends_with('\n') ? 0 : 1);
        return fromEnd <= size ? std::optional(TextSpan{size - fromEnd, span.length}) : std::nullopt;
    } catch (const Error&) {
        return span;
    }
}

std::vector<int> linesOfKeys(const std::string& text, const std::string& solved, const Network& network) {
    const auto added = static_cast<int>(std::ssize(python::linesOf(solved)) - std::ssize(python::linesOf(text)));
    return mapped(network.entries(), [&](const Entry& entry) { return std::max(0, entry.line - added); });
}

} // namespace

TextAssessment assessText(const WeightFile& file, const std::string& text, const Preprocessing* data) {
    TextAssessment found;
    try {
        found.report = assessLoad(file, text, nullptr);
    } catch (const Error& error) {
        found.fault = faultOf(error);
    }
    const std::string& shown = text == proposedNetwork && found.report ? found.report->network : text;
    if (!python::isPythonSource(shown))
        return found;
    found.choices = networksIn(shown);
    if (found.report) {
        const Network network(found.report->network);
        found.lines = linesOfKeys(shown, found.report->network, network);
        // A value that only forward() needs comes to light when there are rows to give it.
        if (data && !network.obstacle().empty())
            found.fault = readNetwork(found.report->network, {}, data).fault;
        if (found.fault.isQuestion())
            found.report.reset();
        else
            found.fault = {};
    }
    if (found.fault.span)
        found.fault.span = spanIn(text, *found.fault.span, file);
    return found;
}

std::vector<std::string> layersIn(const MatchReport& keys) {
    std::vector<std::string> layers;
    for (const KeyMatch& row : keys.rows) {
        const std::string layer = splitKey(row.key).first;
        if (row.networkShape && (layers.empty() || layers.back() != layer))
            layers.push_back(layer.empty() ? row.key : layer);
    }
    return layers;
}

} // namespace cairn
