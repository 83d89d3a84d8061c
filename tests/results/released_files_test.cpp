#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "slotbench/results/json.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::results {
namespace {

TEST(ReleasedFiles, OpenWithEveryValueIntact) {
    std::size_t files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(SLOTBENCH_SOURCE_DIR "/tests/released")) {
        if (!entry.path().filename().string().starts_with("version-")) {
            continue;
        }
        std::ostringstream text;
        text << std::ifstream(entry.path(), std::ios::binary).rdbuf();
        // Later releases may add keys; they may not drop or change any.
        const auto again = std::visit([](const auto& file) { return to_json(file); }, parse_saved_file(text.str()));
        for (const auto& change : Json::diff(Json::parse(text.str()), Json::parse(again))) {
            EXPECT_EQ(change["op"], "add") << entry.path() << ": " << change;
        }
        ++files;
    }
    EXPECT_GE(files, 1U);
}

}  // namespace
}  // namespace slotbench::results
