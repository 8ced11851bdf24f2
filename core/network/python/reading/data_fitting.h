#pragma once

#include "core/base/field_type.h"
#include "core/network/python/reading/forward_pass.h"

namespace cairn::python {

/// How a network's source takes rows of some data.
struct DataFit {
    /// With the arguments that the data settles.
    NetworkCall call;
    /// Empty if nothing is known of them.
    std::vector<FieldType> inputs;
    /// The shape that forward() gets each row of a single input in, if that is not its own.
    std::optional<Shape> rowShape;
    /// The width of the output that is wanted, or unknownSize.
    std::int64_t outputs = unknownSize;
    std::vector<std::string> notes;
};

/// A network as it was built and traced, for two rows in evaluation mode, when it was found to fit.
struct FittedNetwork {
    DataFit fit;
    std::unique_ptr<BuiltNetwork> network;
    Graph graph;
};

/// Throws a NotationError if forward() takes the rows in no way that Cairn tries.
FittedNetwork fitToData(const Source& source, const NetworkCall& call, const std::vector<FieldType>& inputs,
                        std::int64_t outputs);

/// Without data. The inputs are some that forward() takes, which is enough to draw it, or else none.
FittedNetwork fitToGuess(const Source& source, const NetworkCall& call);

/// A graph with one output, which has a row for each row of the inputs. Throws a PythonError.
Graph traceRows(BuiltNetwork& network, const DataFit& fit, const TraceMode& mode);

} // namespace cairn::python
