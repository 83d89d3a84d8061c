#include "slotbench/host/streaming_copy.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "slotbench/host/memory.hpp"

namespace slotbench::host {
namespace {

TEST(StreamingCopy, EveryMethodCopiesExactlyWhatWasAsked) {
    constexpr std::uint32_t words = 2048;
    const Pages from(std::size_t{4} * words);
    const Pages to(std::size_t{4} * words);
    std::iota(from.words(), from.words() + words, 1U);
    for (const auto& method : streaming_copies()) {
        for (const std::uint32_t first : {0U, 4U, 8U}) {
            for (const std::uint32_t count : {4U, 12U, 16U, 32U, 60U, 1028U}) {
                std::fill_n(to.words(), words, 0U);
                method.copy(to.words() + first, from.words() + first, std::size_t{4} * count);
                for (std::uint32_t word = 0; word < words; ++word) {
                    ASSERT_EQ(to.words()[word], word >= first && word < first + count ? word + 1 : 0)
                        << method.name << ", " << count << " words from " << first;
                }
            }
        }
    }
}

}  // namespace
}  // namespace slotbench::host
