#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace slotbench::testing {

/// An empty folder that is removed with all it holds.
class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directories(path_); }
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Writes a file, making the folders above it.
    void write(const std::filesystem::path& relative, const std::string& text) const {
        std::filesystem::create_directories((path_ / relative).parent_path());
        std::ofstream(path_ / relative, std::ios::binary) << text;
    }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("slotbench-test-" + std::to_string(std::random_device{}()));
};

}  // namespace slotbench::testing
