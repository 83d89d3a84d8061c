#include "slotbench/base/sizes.hpp"

#include <gmock/gmock.h>

#include "slotbench/base/error.hpp"

namespace slotbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Sizes, EverySpellingOfAUnitIsBinary) {
    for (const char* text : {"4096", "4096B", "4K", "4k", "4KB", "4kb", "4KiB", "4KIB", " 4 kib "}) {
        EXPECT_EQ(parse_size(text), 4096U) << text;
    }
    EXPECT_EQ(parse_size("3G"), 3 * GiB);
}

TEST(Sizes, ListsAndRangesAreMergedInOrder) {
    EXPECT_THAT(parse_size_list("1M,4K..20K,8K"), ElementsAre(4 * KiB, 8 * KiB, 16 * KiB, MiB));
}

TEST(Sizes, BadTextNamesItsFault) {
    const std::vector<std::pair<std::string, std::string>> cases{{"0", "zero"},
                                                                 {"", "whole number"},
                                                                 {"-4K", "whole number"},
                                                                 {"1.5M", "whole number"},
                                                                 {"4X", "K, M, G or T"},
                                                                 {"4K,", "whole number"},
                                                                 {"1M..4K", "backwards"},
                                                                 {"4K..", "whole number"},
                                                                 {"99999999999T", "too large"},
                                                                 {"18446744073709551616", "too large"}};
    for (const auto& each : cases) {
        EXPECT_THAT([&] { parse_size_list(each.first); }, ThrowsMessage<Error>(HasSubstr(each.second))) << each.first;
    }
}

TEST(Sizes, FormattingIsExact) {
    EXPECT_EQ(format_size(1500), "1500 B");
    EXPECT_EQ(format_size(1536 * KiB), "1536 KiB");
    EXPECT_EQ(format_size(256 * MiB), "256 MiB");
}

}  // namespace
}  // namespace slotbench
