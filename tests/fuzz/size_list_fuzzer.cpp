// A size list is refused or comes out rising, and each size reads back from the way it is printed.
#include <algorithm>
#include <cstdlib>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace slotbench;
    std::vector<std::uint64_t> sizes;
    try {
        sizes = parse_size_list({reinterpret_cast<const char*>(data), size});
    } catch (const Error&) {
        return 0;
    }
    const auto reads_back = [](std::uint64_t each) { return each > 0 && parse_size(format_size(each)) == each; };
    if (sizes.empty() || std::ranges::adjacent_find(sizes, std::greater_equal{}) != sizes.end() ||
        !std::ranges::all_of(sizes, reads_back)) {
        std::abort();
    }
    return 0;
}
