#include "widgets/checkpoints/network_offers.h"

#include "core/analysis/loading/known_presets.h"
#include "core/analysis/loading/sources_beside.h"
#include "core/experiment/source_call.h"
#include "widgets/base/strings.h"

namespace cairn {

NetworkOffers::NetworkOffers() : Banner(false) {
    setAccessibleName(tr("Other networks"));
}

void NetworkOffers::lookFor(const WeightFile* file) {
    m_looking.cancel();
    m_sources.clear();
    m_preset = -1;
    offer();
    // Cairn's own files record their network.
    if (!file || file->own)
        return;
    m_looking.start(
        {}, [file = *file](const Progress&) { return std::pair(sourcesBeside(file), presetFitting(file)); },
        [this](const std::pair<std::vector<Path>, const Preset*>& found) {
            m_sources = found.first;
            m_preset = found.second ? static_cast<int>(found.second - allPresets().data()) : -1;
            offer();
        });
}

void NetworkOffers::setNetwork(const std::string& network, bool fits) {
    m_network = network;
    m_fits = fits;
    offer();
}

void NetworkOffers::offer() {
    constexpr std::size_t mostSources = 2;
    const SourceCall used = sourceCallOf(m_network);
    const bool isPreset = isPresetSource(m_network);
    // Only the user's own source is known to compute what their network did.
    if (m_fits && !used.file.empty() && !isPreset)
        return say(Tone::Note, {});
    QStringList lines;
    std::vector<Offer> offers;
    for (const Path& source : m_sources)
        if (offers.size() < mostSources && (isPreset || source.filename() != Path(used.file).filename()))
            offers.push_back({asButtonText(tr("Use %1").arg(qs(shortened(source.filename().string(), 28)))),
                              [this, source] { emit sourceChosen(source); }});
    if (!offers.empty())
        lines << tr("There is Python source beside this file.");
    if (m_preset >= 0 && !m_fits && m_network != allPresets()[m_preset].network) {
        lines << tr("The file has the keys and shapes of the preset “%1”.").arg(qs(allPresets()[m_preset].name));
        offers.push_back({tr("Use the preset"), [this] { emit presetChosen(m_preset); }});
    }
    say(Tone::Note, lines.join(' '), offers);
}

} // namespace cairn
