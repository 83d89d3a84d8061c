#include <cmath>
#include <cstdlib>

#include "slotbench/base/error.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/ntb_perf_text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace slotbench::net;
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    parse_ntb_perf_info(text);
    parse_queue_stats(text);
    try {
        for (const auto& run : parse_ntb_perf_runs(text)) {
            if (!run.error_number && !(std::isfinite(run.gbit_per_s()) && run.gbit_per_s() > 0)) {
                std::abort();
            }
        }
    } catch (const slotbench::Error&) {
        return 0;
    }
    return 0;
}
