#include "core/network/python/evaluator/reporting_calls.h"

#include "core/network/python/syntax/names.h"

namespace cairn::python {

bool onlyReports(const Node& statement) {
    static const Names reporters{"print",    "pprint", "logging", "logger", "_logger", "LOGGER",
                                 "warnings", "wandb",  "plt",     "writer", "display", "_log_api_usage_once"};
    if (statement.kind != Node::Kind::Call)
        return false;
    for (const Node* part = &statement[0];; part = &(*part)[0]) {
        if (reporters.contains(part->text))
            break;
        if (part->kind != Node::Kind::Attribute)
            return false;
    }
    // print(x.add_(1)) does more.
    return changesOf(statement).empty();
}

} // namespace cairn::python
