// Stands in for libFuzzer in an ordinary build: it gives a fuzz target each file of the folders named, so that the
// targets are compiled and run with every test.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a finding, and should end the run loudly
int main(int count, char** arguments) {
    std::size_t inputs = 0;
    for (const char* folder : std::span(arguments, count).subspan(1)) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            if (entry.is_regular_file()) {
                std::ifstream file(entry.path(), std::ios::binary);
                const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
                LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
                ++inputs;
            }
        }
    }
    std::printf("%zu inputs replayed\n", inputs);
    return inputs > 0 ? 0 : 1;
}
