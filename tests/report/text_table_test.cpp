#include "slotbench/report/text_table.hpp"

#include <gtest/gtest.h>

namespace slotbench::report {

TEST(TextTable, AlignsByCharactersAndLetsAShortRowRunOn) {
    EXPECT_EQ(text_table({{"größe", "1", "ns"}, {"b", "1221", ""}, {"c", "skipped: no VRAM"}},
                         {Align::left, Align::right}, " "),
              " größe     1  ns\n"
              " b      1221\n"
              " c      skipped: no VRAM\n");
}

TEST(TextTable, CellsCannotSteerTheTerminal) {
    EXPECT_EQ(text_table({{"\x1b[2J\n"}}), "\uFFFD[2J\uFFFD\n");
}

TEST(TextTable, WrappedLinesHangUnderTheirLead) {
    const std::string word(60, 'x');
    EXPECT_EQ(wrapped(word + " a " + word, "- "), "- " + word + " a\n  " + word + "\n");
}

}  // namespace slotbench::report
