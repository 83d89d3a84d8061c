#pragma once

#include <array>
#include <functional>
#include <memory>

#include "slotbench/gpu/device.hpp"
#include "slotbench/host/numa.hpp"
#include "slotbench/results/machine_check.hpp"

// Measuring several GPUs at once, and copies between them.

namespace slotbench::benchmarks {

/// A GPU that stays open beside others, with two small buffers in host memory.
class OpenGpu {
public:
    /// `upload_gb_per_s` is what it reached by itself, and shows when it is awake.
    OpenGpu(const gpu::DeviceInfo& info, std::optional<host::NumaNode> near_node, double upload_gb_per_s);

    /// Times one short upload.
    double upload_rate();
    /// False once it is lost. A driver that refuses the work has answered. Throws only Stopped.
    bool answers();

    std::optional<host::NumaNode> node;
    std::unique_ptr<gpu::Device> device;
    std::array<std::unique_ptr<gpu::Buffer>, 2> staging;
    double awake_gb_per_s;

private:
    std::unique_ptr<gpu::Buffer> scratch_;
};

/// A card that has rested lowers its clocks and its link's speed. This works all of them in turn until each is up to
/// its rate, so that none falls asleep while another wakes. Then it names the work that follows.
void wake(const std::vector<OpenGpu*>& gpus, std::string_view benchmark);

/// Data came back changed on the way between the host and one of several GPUs.
class DataDamaged : public Error {
public:
    DataDamaged(std::size_t position, const std::string& what_was_seen)
        : Error(ExitCode::failed, what_was_seen), gpu(position) {}
    std::size_t gpu;
};

class FlowSet;

/// Uploads, or downloads, of any of the GPUs at once. They are named by their positions in the list.
class HostTraffic {
public:
    enum class Direction { upload, download };
    using Selection = std::vector<std::size_t>;

    struct Rates {
        std::vector<double> gb_per_s;
        bool overlapped;  ///< if not, they took turns or could not be timed, and the rates may be too low
    };

    HostTraffic(std::vector<OpenGpu*> gpus, Direction direction);
    ~HostTraffic();

    /// Throws DataDamaged.
    Rates measure(const Selection& gpus);
    /// Of a load from host memory while the neighbours, if any, copy. Nothing if their copies never outlasted a walk.
    /// Throws DataDamaged.
    std::optional<double> latency_ns(std::size_t gpu, const Selection& neighbours);

private:
    void get_ready(const Selection& gpus, const Selection& copying, std::string_view benchmark);
    void require_undamaged(const Selection& gpus) const;

    std::vector<OpenGpu*> gpus_;
    std::string_view name_;
    std::unique_ptr<FlowSet> flows_;
};

/// These fill in the status and the figures. Each sends a few bytes and then many MiB into a spoiled target, which the
/// receiver checks. `on_progress` is called between the parts, none of which takes more than about two seconds.
void copy_through_host(OpenGpu& from, OpenGpu& to, results::PeerCopy& out);
void copy_directly(OpenGpu& from, OpenGpu& to, results::PeerCopy& out, const std::function<void()>& on_progress);

}  // namespace slotbench::benchmarks
