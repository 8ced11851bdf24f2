#include "tests/engine/engine.h"

#include <iostream>

int main(int argc, char** argv) {
    const std::string command = argc == 2 ? argv[1] : "";
    if (command == "check")
        return cairn::test::checkGradients() + cairn::test::checkDevices() == 0 ? 0 : 1;
    if (command == "bench") {
        cairn::test::benchEngine();
        return 0;
    }
    if (command == "peak") {
        std::cout << cairn::test::peakRate() << '\n';
        return 0;
    }
    std::cerr << "usage: cairn-engine check|bench|peak\n";
    return 2;
}
