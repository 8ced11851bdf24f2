#include "tests/checkpoint/exercise.h"

#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    cairn::test::exercise({nullptr, std::as_bytes(std::span(data, size))});
    return 0;
}
