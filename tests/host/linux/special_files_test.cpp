#include <gmock/gmock.h>
#include <sys/stat.h>

#include <thread>

#include "slotbench/host/files.hpp"
#include "support/temporary_folder.hpp"

namespace slotbench::host {
namespace {

TEST(SpecialFiles, SavingThroughALinkKeepsTheLink) {
    const testing::TemporaryFolder folder;
    folder.write("target", "old");
    std::filesystem::create_symlink("target", folder.path() / "link");
    replace_file(folder.path() / "link", "new");
    EXPECT_TRUE(is_symlink(folder.path() / "link"));
    EXPECT_EQ(read_file(folder.path() / "target", 100), "new");
}

TEST(SpecialFiles, APipeIsWrittenToButNeverReadAsAnAttribute) {
    const testing::TemporaryFolder folder;
    const auto pipe = folder.path() / "pipe";
    ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_EQ(read_attribute(pipe), std::nullopt);
    std::thread writer([&] { replace_file(pipe, "through"); });
    EXPECT_EQ(read_file(pipe, 100), "through");
    writer.join();
    EXPECT_TRUE(is_stream(pipe));
}

}  // namespace
}  // namespace slotbench::host
