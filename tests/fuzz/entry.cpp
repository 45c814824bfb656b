// What libFuzzer calls. The target is named by TAKTLAB_FUZZ_TARGET.
#include "tests/fuzz/targets.h"

#include <array>
#include <cstdlib>
#include <random>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const char* const name = std::getenv("TAKTLAB_FUZZ_TARGET");
    static takt::fuzz::Target* const target = takt::fuzz::targets().at(name != nullptr ? name : "");
    takt::fuzz::accepted([&] { target({reinterpret_cast<const char*>(bytes), size}); });
    return 0;
}

/// Changes of single bytes seldom reach the ends of a range, so some put an extreme in the place of
/// a number in a text, or of eight bytes.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t most, unsigned seed) {
    constexpr std::array<std::int64_t, 10> extremes{INT64_MAX,
                                                    INT64_MIN + 1,
                                                    INT64_MIN,
                                                    (std::int64_t{1} << 62) - 1,
                                                    -(std::int64_t{1} << 62) + 1,
                                                    INT32_MAX,
                                                    9999,
                                                    -1,
                                                    0,
                                                    1};
    std::minstd_rand random(seed);
    std::string input(bytes, bytes + size);
    if (size < sizeof extremes[0] || random() % 3 != 0) {
        return LLVMFuzzerMutate(bytes, size, most);
    }
    std::int64_t extreme = extremes.at(random() % extremes.size());
    const std::size_t at = random() % (size - sizeof extreme + 1);
    const bool isBinary = input.find('\0') != std::string::npos;
    if (const std::size_t first = input.find_first_of("0123456789", at);
        first != std::string::npos && (!isBinary || random() % 4 == 0)) {
        // As it would be in µs, ms or s.
        for (auto steps = random() % 4; steps > 0 && extreme / 1'000'000'000 != 0; --steps) {
            extreme /= 1000;
        }
        const std::size_t start = input.find_last_not_of("0123456789", first) + 1;
        input.replace(start, input.find_first_not_of("0123456789.", first) - start,
                      std::to_string(extreme));
    } else {
        const bool big = random() % 2 == 0;
        for (std::size_t byte = 0; byte < sizeof extreme; ++byte) {
            input[at + byte] = static_cast<char>(extreme >> (8 * (big ? 7 - byte : byte)));
        }
    }
    return input.copy(reinterpret_cast<char*>(bytes), most);
}

// NOLINTEND(readability-identifier-naming)
