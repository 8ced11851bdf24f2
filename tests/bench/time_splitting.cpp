#include "core/data/dataset.h"
#include "core/data/splitting/split.h"

#include <chrono>
#include <iostream>

/// `time_splitting TABLE TARGET`: the seconds that loading takes, those of them for the split, and its rule.
int main(int argc, char** argv) {
    using namespace cairn;
    if (argc != 3)
        return 2;
    const auto secondsFor = [](const auto& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    const DataSpec spec{.source = argv[1], .target = argv[2], .splitSeed = 42};
    Source source;
    std::shared_ptr<const Dataset> data;
    std::vector<std::string> notes;
    std::cout << secondsFor([&] { data = prepareDataset(source = readSource(spec), spec); }) << ' '
              << secondsFor([&] { splitRows(source, spec, data->preprocessing.classes, notes); }) << ' '
              << data->spec.splitBy.text() << '\n';
}
