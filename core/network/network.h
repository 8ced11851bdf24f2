#pragma once

#include "core/network/layer.h"

namespace cairn {

/// Network notation, checked and with its shapes worked out. Immutable, and cheap to copy.
class Network {
public:
    /// `input` is the shape of one row, and `outputs` what `?` means in the last layer. Either may be left unknown,
    /// which is enough for listing keys but not for computing. Throws a NotationError.
    explicit Network(std::string_view text, const Shape& input = {}, std::int64_t outputs = unknownSize);

    const Shape& input() const { return m_root->input(); }
    const Shape& output() const { return m_root->output(); }
    const Layer& root() const { return *m_root; }
    /// Every layer, each container before its children.
    const std::vector<const Layer*>& layers() const { return m_layers; }
    std::vector<std::string> layersWithWeights() const;
    /// The last layer that changes the output.
    const Layer& lastLayer() const;
    /// In the order of the state dict.
    const std::vector<Entry>& entries() const { return m_entries; }
    /// The number of values in the entries of this role whose shape is known.
    std::int64_t count(Entry::Role role) const;
    /// The same for all that is not a parameter.
    std::int64_t bufferCount() const { return count(Entry::Role::Buffer) + count(Entry::Role::Counter); }
    bool hasDropout() const;
    /// Values that all the layers put out for one row.
    double activationsPerRow() const;
    double multiplicationsPerRow() const;

    /// The layers with their sizes filled in and their defaults left out.
    const std::vector<Call>& calls() const { return m_calls; }
    std::string text() const { return formatCalls(m_calls); }
    /// What was assumed in reading the text.
    const std::vector<std::string>& notes() const { return m_notes; }

private:
    std::shared_ptr<const Layer> m_root;
    std::vector<const Layer*> m_layers;
    std::vector<Entry> m_entries;
    std::vector<Call> m_calls;
    std::vector<std::string> m_notes;
};

} // namespace cairn
