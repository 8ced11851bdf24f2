#include "tests/engine/engine.h"

#include <iostream>

using namespace cairn::test;

int main(int argc, char** argv) {
    const std::string command = argc == 2 ? argv[1] : "";
    if (command == "check")
        return checkGradients() + checkGraphs() + checkFields() + checkDevices() == 0 ? 0 : 1;
    if (command == "bench") {
        benchEngine();
        return 0;
    }
    if (command == "peak") {
        std::cout << peakRate() << '\n';
        return 0;
    }
    std::cerr << "usage: cairn-engine check|bench|peak\n";
    return 2;
}
