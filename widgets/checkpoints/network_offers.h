#pragma once

#include "core/analysis/loading/weight_file.h"
#include "widgets/base/banner.h"
#include "widgets/base/job.h"

namespace cairn {

/// Offers the source files that lie beside a checkpoint, and a preset that has its shape.
class NetworkOffers : public Banner {
    Q_OBJECT

public:
    NetworkOffers();

    /// Looks in the background. Null takes the offers back.
    void lookFor(const WeightFile* file);
    /// Leaves out what would not be better than this network.
    void setNetwork(const std::string& network, bool fits);
    Job& looking() { return m_looking; }

signals:
    void sourceChosen(const cairn::Path& file);
    /// A place in allPresets().
    void presetChosen(int preset);

private:
    void offer();

    std::vector<Path> m_sources;
    int m_preset = -1;
    std::string m_network;
    bool m_fits = false;
    Job m_looking;
};

} // namespace cairn
