#include <gmock/gmock.h>

#include <thread>

#include "slotbench/host/pci.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/host/windows_calls.hpp"
#include "support/temporary_folder.hpp"

namespace slotbench::host {
namespace {

TEST(WindowsText, SurvivesBothConversions) {
    EXPECT_EQ(to_utf8(L"é測\U0001F600"), "é測\U0001F600");
    EXPECT_EQ(to_utf16("é測\U0001F600"), L"é測\U0001F600");
    EXPECT_EQ(to_utf8(L""), "");
    ::SetEnvironmentVariableW(L"SLOTBENCH_TEST_TEXT", L"測定");
    EXPECT_EQ(environment_variable("SLOTBENCH_TEST_TEXT"), "測定");
    EXPECT_EQ(environment_variable("SLOTBENCH_TEST_UNSET"), std::nullopt);
}

TEST(WindowsFiles, ASaveWaitsForAReaderToLetGo) {
    const testing::TemporaryFolder folder;
    const auto file = folder.path() / "held.json";
    replace_file(file, "old");
    auto* held = ::CreateFileW(file.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
    ASSERT_NE(held, INVALID_HANDLE_VALUE);
    std::thread reader([held] {
        ::Sleep(30);
        ::CloseHandle(held);
    });
    EXPECT_NO_THROW(replace_file(file, "new"));
    reader.join();
    EXPECT_EQ(read_file(file, 10), "new");
}

TEST(WindowsFiles, ForbiddenNamesAreRefusedBeforehand) {
    const testing::TemporaryFolder folder;
    for (const auto* name : {"at 12:30.json", "what?.json"}) {
        EXPECT_THROW(check_writable(folder.path() / name), Error) << name;
    }
}

TEST(WindowsAdapters, AnUnknownLuidHasNoAddress) {
    EXPECT_EQ(pci_address_of_luid({0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f}), std::nullopt);
    EXPECT_EQ(windows_pci_address(0x10e, 3, 1), "0001:0e:03.1");
}

}  // namespace
}  // namespace slotbench::host
