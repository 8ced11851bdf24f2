#include "core/network/network.h"
#include "core/network/python/reading/solving.h"

#include <cstdint>

using namespace cairn;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text = "# network: model.py\n" + std::string(reinterpret_cast<const char*>(data), size);
    // An Error is an answer. Any other exception, like a crash, is a fault.
    try {
        if (size % 4 == 0) {
            python::solvedFor(text, {{{"out.weight", Array::ofFloats({2, 3}, std::vector<float>(6))}}});
            return 0;
        }
        const Network network(text, std::array{Shape(), Shape{6, 8}, Shape{3, 8, 8}}[size % 4 - 1]);
        network.storedText();
        network.trace({3, true});
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
    return 0;
}
