#include "slotbench/benchmarks/session.hpp"

#include "slotbench/base/text.hpp"

namespace slotbench::benchmarks {

results::Options default_options() {
    return {.precision_percent = default_precision_percent,
            .stride_bytes = 128,
            .order = results::ChainOrder::random,
            .loads = results::LoadKind::vector,
            .host_memory = "cached"};
}

Session::Session(const gpu::DeviceInfo& info, std::size_t copy_queues, results::Options chosen, std::uint64_t seed,
                 Hooks callbacks)
    : device_(gpu::open_device(info, {.copy_queues = copy_queues,
                                      .write_combined = chosen.host_memory == "write-combined",
                                      .host_memory_type = parse_integer<std::uint32_t>(chosen.host_memory),
                                      .numa_node = chosen.numa_node})),
      random_(seed),
      options(std::move(chosen)),
      hooks(std::move(callbacks)) {}

}  // namespace slotbench::benchmarks
