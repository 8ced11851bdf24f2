#pragma once

#include "core/base/field_type.h"
#include "core/network/graph_builder.h"
#include "core/network/operations/operation_kind.h"

#include <memory>

namespace cairn {

/// What a front end makes of a network's source, for one mode.
struct TracedNetwork {
    Module root;
    Graph graph;
    /// In the chain notation, with sizes filled in and defaults left out. Empty for a network that has no such form.
    std::vector<Call> calls;
    /// What was assumed in reading the source.
    std::vector<std::string> notes;
    /// For Python: its text, with the call that was settled on; and a way to what Network::storedText() gives.
    std::string source;
    std::function<std::string()> neededSource;
    /// For Python: its outputs are the first values of the entries that are not tied, in their order.
    std::shared_ptr<const Program> firstValues;
    /// For Python: "model.py, line 12", for a line of the text that the network was made from.
    std::function<std::string(int line)> describeLine;
    /// For Python: the shape that forward() gets each row in, if that is not the data's.
    Shape rowShape;
    /// Why the graph is empty, if it is. Source may tell its keys, and yet not what its inputs are like.
    std::string obstacle;
    /// The inputs' shapes are a guess, since there is no data.
    bool hasGuessedInputs = false;
    /// The batch that the graph is for, which may be larger than was asked: `squeeze()` treats one row differently.
    std::int64_t rows = 1;
};

/// A tree of modules, which names the tensors, and the graph that computes with them. Immutable, and cheap to copy.
class Network {
public:
    /// Its modules must be the same in every mode.
    using FrontEnd = std::function<TracedNetwork(const TraceMode&)>;

    explicit Network(FrontEnd frontEnd);
    /// From the chain notation, or from Python source. `input` is the shape of one row, and `outputs` what `?` means in
    /// the last layer. Either may be left unknown, which is enough for listing keys but not for computing. Throws a
    /// NotationError.
    explicit Network(std::string_view text, const Shape& input = {}, std::int64_t outputs = unknownSize);
    /// The same for any inputs, which are none if they are unknown.
    Network(std::string_view text, std::span<const FieldType> inputs, std::int64_t outputs);
    /// For the bare forward pass over these very arrays. Its graphs have their shapes, whatever the mode's rows.
    static Network forArrays(std::string_view text, const StateDict& arrays, std::int64_t outputs);

    /// For a row or two in evaluation mode, which is all that describing the network takes.
    const Graph& graph() const { return m_trace->graph; }
    Graph trace(const TraceMode& mode) const;
    bool isFromPython() const { return !m_trace->source.empty(); }
    /// Whether the graph is known to be the one that the network computes on its data.
    bool knowsInputs() const { return m_trace->obstacle.empty() && !m_trace->hasGuessedInputs; }
    /// Empty unless the graph is.
    const std::string& obstacle() const { return m_trace->obstacle; }
    /// Null unless it is from Python.
    const std::shared_ptr<const Program>& firstValues() const { return m_trace->firstValues; }
    /// Empty for line 0, which is all that the chain notation has.
    std::string describeLine(int line) const { return line > 0 ? m_trace->describeLine(line) : ""; }
    const Shape& rowShapeForForward() const { return m_trace->rowShape; }
    std::vector<FieldType> inputs() const;
    /// One row of the first input, and of the first output.
    const Shape& input() const { return m_input; }
    const Shape& output() const { return m_output; }
    /// The last operation that changes the values of the first output.
    const Operation& lastOperation() const;
    bool has(OperationKind::Family family) const;

    const Module& root() const { return m_trace->root; }
    /// All but the root, each container before its children.
    const std::vector<const Module*>& modules() const { return m_modules; }
    std::vector<std::string> layersWithWeights() const;
    /// In the order of the state dict.
    const std::vector<Entry>& entries() const { return m_entries; }
    /// The number of values in the entries of this role whose shape is known. A tied tensor counts once.
    std::int64_t count(Entry::Role role) const;
    /// The same for all that is not a parameter.
    std::int64_t bufferCount() const { return count(Entry::Role::Buffer) + count(Entry::Role::Counter); }
    /// Values that go in, and that all the modules and functions put out, for one row.
    double activationsPerRow() const { return m_activations; }
    double multiplicationsPerRow() const;

    const std::vector<Call>& calls() const { return m_trace->calls; }
    std::string text() const { return isFromPython() ? m_trace->source : formatCalls(calls()); }
    /// The same for a chain. Of Python it has only what the network needs, under a call that spells its arguments out.
    std::string storedText() const { return isFromPython() ? m_trace->neededSource() : text(); }
    const std::vector<std::string>& notes() const { return m_trace->notes; }

private:
    std::shared_ptr<const FrontEnd> m_frontEnd;
    std::shared_ptr<const TracedNetwork> m_trace;
    Shape m_input;
    Shape m_output;
    const Operation* m_last = nullptr;
    std::vector<const Module*> m_modules;
    std::vector<Entry> m_entries;
    double m_activations = 0;
};

} // namespace cairn
