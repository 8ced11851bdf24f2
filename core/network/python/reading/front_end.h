#pragma once

#include "core/network/network.h"

namespace cairn::python {

/// The front end for Python source, with the arguments of Network's constructors. Each throws a NotationError that
/// names the line which Cairn cannot follow.
Network::FrontEnd frontEndForRows(std::string_view text, const std::vector<FieldType>& inputs, std::int64_t outputs);
Network::FrontEnd frontEndForArrays(std::string_view text, const StateDict& arrays);

} // namespace cairn::python
