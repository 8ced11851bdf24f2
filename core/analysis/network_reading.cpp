#include "core/analysis/network_reading.h"

#include "core/network/python/reading/source.h"
#include "core/run/storage/run_checkpoint.h"

namespace cairn {

NetworkReading readNetwork(const std::string& text, const std::string& loss, const Preprocessing* data) {
    NetworkReading reading{text};
    if (namesSourceFile(text)) {
        reading.fault.message = "Press Return to read this file.";
        return reading;
    }
    const bool isSource = python::isPythonSource(text);
    try {
        if (data) {
            const Objective objective = objectiveOf(text, loss, *data);
            reading.network = objective.network;
            reading.loss = objective.loss;
        }
    } catch (const Error& error) {
        reading.fault = faultOf(error);
    }
    try {
        if (!data || (isSource && !reading.network && !reading.fault.isQuestion()))
            reading.network = Network(text);
    } catch (const Error& error) {
        if (!data)
            reading.fault = faultOf(error);
    }
    if (isSource)
        reading.choices = networksIn(text);
    if (isSource && reading.network)
        reading.outline = std::make_shared<const ModuleOutline>(moduleOutlineOf(*reading.network));
    return reading;
}

} // namespace cairn
