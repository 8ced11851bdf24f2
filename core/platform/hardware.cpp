#include "core/platform/hardware.h"

#include "core/base/text.h"

#include <filesystem>
#include <fstream>

namespace cairn {
namespace {

/// From a file of lines such as "Model: H100".
std::string valueIn(const std::filesystem::path& file, std::string_view key) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);)
        if (line.starts_with(key))
            return line.substr(std::min(line.find_first_not_of(" \t", line.find(':') + 1), line.size()));
    return {};
}

} // namespace

std::string processorModel() {
    // Reading it takes as long as a short run does.
    static const std::string model = valueIn("/proc/cpuinfo", "model name");
    return model;
}

std::string gpuModel() {
    std::error_code absent;
    const std::filesystem::directory_iterator first("/proc/driver/nvidia/gpus", absent);
    return first == end(first) ? "" : std::string(trimmed(valueIn(first->path() / "information", "Model")));
}

} // namespace cairn
