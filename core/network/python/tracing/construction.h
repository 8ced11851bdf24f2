#pragma once

#include "core/network/graph_builder.h"

#include <set>

namespace cairn::python {

/// All that the source does with tensors apart from a batch: making weights, and working out constants. It is one
/// Program, of which the engine runs only the part that it needs.
class Construction {
public:
    std::vector<ValueId> call(const OperationKind& kind, Arguments arguments, std::vector<ValueId> inputs, int line);
    const TensorType& typeOf(ValueId value) const { return m_builder.typeOf(value); }
    std::size_t size() const { return m_builder.graph().operations.size(); }

    /// The first value that lies in the same memory, or may.
    ValueId memoryOf(ValueId value) const { return m_values.at(value).memory; }
    bool isRandom(ValueId value) const { return m_values[memoryOf(value)].isRandom; }
    bool isChanged(ValueId value) const { return m_values[memoryOf(value)].isChanged; }

    /// The operations that these values need. From `firstDraw` on, or else from the first that is needed, the draws
    /// before them stay too, since each moves the generator.
    Program programFor(const std::vector<ValueId>& outputs, bool keepsDraws,
                       std::optional<std::size_t> firstDraw = {}) const;

private:
    struct Facts {
        ValueId memory;
        bool isRandom = false;
        bool isChanged = false;
    };

    GraphBuilder m_builder{{}};
    std::vector<Facts> m_values;
};

} // namespace cairn::python
