#include "slotbench/host/files.hpp"

#include <gmock/gmock.h>

#include "slotbench/host/machine_primitives.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

namespace slotbench::host {
namespace {

using ::testing::ElementsAre;
using testing::refusal_of;
using ::testing::StartsWith;

class Files : public ::testing::Test {
protected:
    testing::TemporaryFolder folder;
    Path file = folder.path() / path_from("résultat 測定.json");
};

TEST_F(Files, ReplacingKeepsEveryByteAndLeavesNoDraft) {
    const std::string bytes("one\ntwo\r\n\0\x1a", 11);
    replace_file(file, "a longer first version");
    replace_file(file, bytes);
    EXPECT_EQ(read_file(file, 100), bytes);
    ASSERT_THAT(entries_of(folder.path()), ElementsAre(file));
    EXPECT_EQ(path_text(entries_of(folder.path()).front().filename()), "résultat 測定.json");
}

TEST_F(Files, CreatingNeverReplaces) {
    EXPECT_TRUE(create_file(file, "first"));
    EXPECT_FALSE(create_file(file, "second"));
    EXPECT_EQ(read_file(file, 100), "first");
    EXPECT_THAT(entries_of(folder.path()), ElementsAre(file));
}

TEST_F(Files, AFailedSaveChangesNothing) {
    folder.write("taken/inside", "kept");
    EXPECT_THAT(refusal_of([&] { replace_file(folder.path() / "taken", "x"); }), StartsWith("1: cannot write"));
    EXPECT_THAT(refusal_of([&] { create_file(folder.path() / "absent/x", "x"); }), StartsWith("1: cannot write"));
    EXPECT_EQ(read_file(folder.path() / "taken/inside", 100), "kept");
    EXPECT_EQ(entries_of(folder.path()).size(), 1U);
}

TEST_F(Files, CheckingLeavesNothingBehind) {
    check_writable(file);
    EXPECT_TRUE(entries_of(folder.path()).empty());
    for (const auto& path : {folder.path(), folder.path() / "absent/x", folder.path() / std::string(300, 'x')}) {
        EXPECT_THAT(refusal_of([&] { check_writable(path); }), StartsWith("2: cannot write")) << path;
    }
}

TEST_F(Files, ReadingRefusesWhatIsMissingOrTooLarge) {
    EXPECT_THAT(refusal_of([&] { read_file(file, 100); }), StartsWith("2: "));
    EXPECT_THAT(refusal_of([&] { read_file(folder.path(), 1 << 20); }), StartsWith("2: "));
    replace_file(file, "12345");
    EXPECT_EQ(read_file(file, 5), "12345");
    EXPECT_THAT(refusal_of([&] { read_file(file, 4); }), StartsWith("2: it is larger"));
}

TEST_F(Files, AnAttributeIsTrimmedOrAbsent) {
    EXPECT_EQ(read_attribute(file), std::nullopt);
    EXPECT_EQ(read_attribute(folder.path()), std::nullopt);
    replace_file(file, " \n");
    EXPECT_EQ(read_attribute(file), std::nullopt);
    replace_file(file, " 16\n");
    EXPECT_EQ(read_attribute(file), "16");
}

}  // namespace
}  // namespace slotbench::host
