#include "widgets/checkpoints/inspect_page.h"

#include "core/analysis/loading/weight_file.h"
#include "widgets/base/banner.h"
#include "widgets/base/file_dialogs.h"
#include "widgets/base/layouts.h"
#include "widgets/base/strings.h"
#include "widgets/checkpoints/checkpoint_view.h"

#include <QMenu>

namespace cairn {

InspectPage::InspectPage()
    : m_title(heading()),
      m_summary(caption()),
      m_load(emphasised(button(tr("Load into a network…"), tr("See how these weights fit a network."), this,
                               [this] { emit loadRequested(m_checkpoint.path); }))),
      m_save(new QPushButton(tr("Save weights"))),
      m_banner(new Banner),
      m_empty(hint(tr("Drop a checkpoint here, or press Open.\n\nCairn reads .pt, .pth, .ckpt, TorchScript and "
                      "safetensors files as data.\nNothing in them is ever run."))),
      m_view(new CheckpointView) {
    m_save->setMenu(new QMenu(m_save));
    m_save->setToolTip(tr("The bare state dict, as .pt or .safetensors"));
    QPushButton* choose =
        button(tr("Open…"), {}, this, [this] { askForCheckpoint(this, [this](const Path& file) { open(file); }); });
    setLayout(
        column({row({choose, m_title, {m_summary, 1}, m_save, m_load}), m_banner, {m_empty, 1}, {m_view, 1}}, 12));
    m_banner->watch(m_saving);
    const auto showNothing = [this] {
        m_title->clear();
        m_summary->clear();
        m_empty->show();
        m_view->hide();
        m_load->setEnabled(false);
        m_save->setEnabled(false);
    };
    showNothing();
    connect(&m_opening, &Job::failed, this, showNothing);
    m_banner->watch(m_opening);
}

void InspectPage::open(const Path& file) {
    m_opening.start(
        tr("Opening %1…").arg(qs(file.filename())),
        [file](const Progress&) {
            Checkpoint checkpoint = openCheckpoint(file);
            std::vector<WeightSet> sets = findWeightSets(checkpoint);
            return std::tuple(std::move(checkpoint), std::move(sets), std::filesystem::file_size(file));
        },
        [this](const std::tuple<Checkpoint, std::vector<WeightSet>, std::uintmax_t>& opened) {
            const auto& [checkpoint, sets, bytes] = opened;
            m_checkpoint = checkpoint;
            m_title->setText(qs(checkpoint.path.filename()));
            m_title->setToolTip(asRichText(qs(checkpoint.path)));
            m_summary->setText(qs(concat(checkpoint.format, ", ", formatBytes(static_cast<double>(bytes)))) +
                               (checkpoint.refusals.empty() && checkpoint.format != "safetensors"
                                    ? tr(", which torch.load opens")
                                    : QString()));
            m_save->menu()->clear();
            for (const WeightSet& set : sets)
                m_save->menu()->addAction(
                    asButtonText(tr("%1 (%2)…")
                                     .arg(set.location.empty() ? tr("The state dict") : qs(set.location),
                                          countText(std::ssize(set.tensors), tr("%1 tensor"), tr("%1 tensors")))),
                    this, [this, location = set.location.empty() ? "." : set.location] { saveWeights(location); });
            m_save->setEnabled(!sets.empty());
            m_load->setEnabled(!sets.empty());
            m_banner->say(Banner::Tone::Note, {});
            m_empty->hide();
            m_view->show();
            m_view->setCheckpoint(checkpoint);
        });
}

void InspectPage::saveWeights(const std::string& location) {
    askWhereToSaveWeights(this, "weights", [=, this](const Path& out) {
        m_saving.start(
            tr("Saving…"),
            [=, checkpoint = m_checkpoint](const Progress&) {
                saveWeightsOf(weightsIn(checkpoint, location), out);
                return tr("Saved the weights as %1.").arg(qs(out));
            },
            m_banner->announcer());
    });
}

} // namespace cairn
