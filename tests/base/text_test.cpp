#include "slotbench/base/text.hpp"

#include <gmock/gmock.h>

namespace slotbench {
namespace {

TEST(Text, PrintableKeepsLettersAndDisarmsControlCodes) {
    EXPECT_EQ(printable("Größe 日本"), "Größe 日本");
    EXPECT_EQ(printable("a\x1b[2Jb\n"), "a\uFFFD[2Jb\uFFFD");
    EXPECT_EQ(printable("\xc2\x9b|\xff|\xc0\xaf"), "\uFFFD|\uFFFD|\uFFFD");
    EXPECT_EQ(printable("a\xe6\x97"), "a\uFFFD");
}

TEST(Text, WidthIsInColumns) {
    EXPECT_EQ(display_width("caf\u00e9"), 4);
    EXPECT_EQ(display_width("cafe\u0301"), 4);
    EXPECT_EQ(display_width("\u63d2\u69fd 1"), 6);
    EXPECT_EQ(display_width("\xff"), 1);
    EXPECT_EQ(display_width(""), 0);
}

TEST(Text, FileNamesCannotLeaveTheirFolder) {
    EXPECT_EQ(file_name_from("../../etc/passwd"), "etc-passwd");
    EXPECT_EQ(file_name_from("PCIe x16: top*slot."), "pcie-x16-top-slot");
    EXPECT_EQ(file_name_from("..").size(), 8U);
    EXPECT_THAT(file_name_from("CON"), ::testing::StartsWith("con-"));
    EXPECT_LE(file_name_from(std::string(999, 'a')).size(), 80U);
}

TEST(Text, FileNamesOfDifferentNonAsciiLabelsDiffer) {
    EXPECT_EQ(file_name_from(""), "811c9dc5");  // FNV-1a, as in the folders that users have
    EXPECT_NE(file_name_from("上"), file_name_from("下"));
}

}  // namespace
}  // namespace slotbench
