#include "slotbench/report/terminal.hpp"

#include <gtest/gtest.h>

namespace slotbench::report {

TEST(Terminal, AlignsByCharactersAndLetsAShortRowRunOn) {
    EXPECT_EQ(Terminal().table({{"größe", "1", "ns"}, {"b", "1221", ""}, {"c", "skipped: no VRAM"}},
                               {Align::left, Align::right}, " "),
              " größe     1  ns\n"
              " b      1221\n"
              " c      skipped: no VRAM\n");
}

TEST(Terminal, CellsCannotSteerIt) {
    EXPECT_EQ(Terminal().table({{"\x1b[2J\n"}}), "\uFFFD[2J\uFFFD\n");
}

TEST(Terminal, WrappedLinesHangUnderTheirLead) {
    const std::string word(60, 'x');
    EXPECT_EQ(Terminal().paragraph(word + " a " + word, "- "), "- " + word + " a\n  " + word + "\n");
}

TEST(Terminal, CellsWrapToTheWindowButFiguresStayWhole) {
    EXPECT_EQ(
        Terminal{22}.table({{"name", "rate"}, {"a board with a long name", "25 GB/s"}}, {Align::left, Align::right}),
        "name              rate\n"
        "a board with   25 GB/s\n"
        "a long name\n");
}

TEST(Terminal, OnlyTheSeverityIsColouredAndOnlyWhereColourIsOn) {
    const std::vector<results::Warning> warnings{{"data_errors", "Bad."}};
    EXPECT_EQ(Terminal().warnings(warnings), "FAULT: Bad.\n");
    EXPECT_EQ((Terminal{80, true}.warnings(warnings)), "\x1b[1;31mFAULT:\x1b[0m Bad.\n");
}

}  // namespace slotbench::report
