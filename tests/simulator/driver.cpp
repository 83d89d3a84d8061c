// The simulated machine behind the interface of slotbench/gpu. Defining open_driver keeps the real drivers out.
#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <thread>

#include "monitor.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::simulator {
namespace {

/// When the device's present benchmark first submitted work.
struct BenchmarkStart {
    std::string name;
    double time_ns = 0;
};

class SimulatedQueue final : public gpu::Queue {
public:
    SimulatedQueue(const gpu::Device& device, Card& card, BenchmarkStart& start, bool is_copy_engine)
        : gpu::Queue(timeline(), {is_copy_engine ? 1U : 0U, is_copy_engine}, card.model.has_timestamps),
          job_{&device, &card},
          start_(&start) {}

    bool enable_image_copies(const gpu::Buffer& /*vram*/) override {
        const auto& model = job_.card->model;
        return model.upload_image_speedup != 1 || model.download_image_speedup != 1;
    }

private:
    void record(const gpu::Steps& steps, bool /*timed*/) override {
        if (running_) {
            report_misuse("a queue was given work before its last had been waited for");
        }
        for (const auto& step : steps) {
            for (const auto& command : step.commands) {
                if (describe().transfer_only && std::holds_alternative<gpu::Dispatch>(command)) {
                    report_misuse("a copy engine was given a kernel");
                }
            }
        }
        job_ = {job_.device, job_.card, steps};
    }

    void submit() override {
        if (job_.card->lost) {
            throw gpu::DeviceLost("the device was lost. The system's log may say why.");
        }
        if (start_->name != job_.device->benchmark) {
            *start_ = {std::string(job_.device->benchmark), timeline().now_ns()};
        }
        job_.benchmark_began_ns = start_->time_ns;
        timeline().submit(job_);
        running_ = true;
    }

    void finish() override {
        running_ = false;
        timeline().finish(job_);
    }

    std::vector<double> step_times_ns(std::size_t steps) override {
        std::vector<double> times_ns;
        double last_ns = job_.step_ends_ns.at(0);
        for (std::size_t step = 0; step < steps; ++step) {
            // A frozen timestamp repeats the last one, and so gives its step's time to the next.
            const double end_ns = job_.step_frozen.at(step) ? last_ns : job_.step_ends_ns.at(step + 1);
            times_ns.push_back(std::round((end_ns - last_ns) * job_.card->model.clock_rate));
            last_ns = end_ns;
        }
        return times_ns;
    }

    Job job_;
    BenchmarkStart* start_;
    bool running_ = false;
};

class SimulatedDevice final : public gpu::Device {
public:
    SimulatedDevice(const gpu::DeviceInfo& info, Card& card, gpu::Api api, const gpu::DeviceOptions& options)
        : gpu::Device(info), card_(&card), api_(api) {
        queues_.emplace_back(*this, card, start_, false);
        while (copy_queues_.size() < std::min(options.copy_queues, static_cast<std::size_t>(card.model.copy_engines))) {
            copy_queues_.push_back(&queues_.emplace_back(*this, card, start_, true));
        }
        if (copy_queues_.size() < options.copy_queues) {
            copy_queues_.push_back(&queues_.front());
        }
    }

    [[nodiscard]] gpu::Clock& clock() const override { return timeline(); }
    [[nodiscard]] std::unique_ptr<host::GpuMonitor> simulated_monitor() const override {
        return card_->model.has_monitor ? std::make_unique<Monitor>(*card_) : nullptr;
    }

    [[nodiscard]] std::uint64_t capacity_bytes(gpu::Memory memory) const override {
        constexpr std::uint64_t largest_buffer_bytes = 2 * GiB;
        if (memory == gpu::Memory::mappable_vram && (!card_->model.has_mappable_vram || api_ == gpu::Api::cuda)) {
            throw Unsupported("the simulated GPU offers no VRAM that the CPU can map");
        }
        if (memory == gpu::Memory::mappable_vram && card_->model.window_bytes != unlimited) {
            return static_cast<std::uint64_t>(card_->model.window_bytes);
        }
        return is_vram(memory) ? std::min(largest_buffer_bytes, free_vram_bytes()) : largest_buffer_bytes;
    }

    [[nodiscard]] std::unique_ptr<gpu::Buffer> allocate(gpu::Memory memory, std::uint64_t size_bytes) override {
        if (size_bytes > capacity_bytes(memory) ||
            static_cast<double>(size_bytes) > card_->model.largest_allocation_bytes ||
            (is_vram(memory) && card_->allocated_bytes + size_bytes > free_vram_bytes())) {
            throw gpu::OutOfMemory(fmt::format("the driver could not allocate {}", format_size(size_bytes)));
        }
        return std::make_unique<Buffer>(*this, *card_, memory, size_bytes);
    }

    [[nodiscard]] std::unique_ptr<gpu::Buffer> map_peer(const gpu::Buffer& on_other_gpu) override {
        if (api_ != gpu::Api::cuda) {
            return gpu::Device::map_peer(on_other_gpu);
        }
        const auto& original = dynamic_cast<const Buffer&>(on_other_gpu);
        if (original.home == nullptr || (original.home != card_ && original.home->model.peer == "none")) {
            throw Unsupported("the driver allows no direct access between these GPUs");
        }
        return std::make_unique<Buffer>(*this, original);
    }

    gpu::Queue& compute() override { return queues_.front(); }
    std::vector<gpu::Queue*> copy_queues() override { return copy_queues_; }

private:
    static bool is_vram(gpu::Memory memory) {
        return memory == gpu::Memory::vram || memory == gpu::Memory::mappable_vram;
    }
    [[nodiscard]] std::uint64_t free_vram_bytes() const {
        return static_cast<std::uint64_t>(card_->model.vram_bytes - card_->model.vram_held_bytes);
    }

    Card* card_;
    gpu::Api api_;
    BenchmarkStart start_;
    std::deque<SimulatedQueue> queues_;
    std::vector<gpu::Queue*> copy_queues_;
};

class SimulatedDriver final : public gpu::Driver {
public:
    explicit SimulatedDriver(gpu::Api api) : api_(api) {
        for (auto& [index, card] : timeline().cards) {
            const auto& model = card.model;
            // Direct copies need CUDA, so a card that has them gets it whoever made it.
            const bool has_cuda = timeline().machine.devices[index].id.starts_with("10de") || model.peer != "none";
            const bool is_listed =
                api == gpu::Api::cuda ? model.api == "cuda" || (model.api == "any" && has_cuda) : model.api != "cuda";
            if (is_listed && model.state != "dead") {
                cards_.push_back(&card);
            }
        }
        if (cards_.empty()) {
            throw Error(ExitCode::no_device, "the simulated machine has no GPU that this driver can see.");
        }
    }

    [[nodiscard]] std::vector<gpu::DeviceInfo> devices() const override {
        std::vector<gpu::DeviceInfo> listed;
        for (const auto* card : cards_) {
            const auto vram_bytes = static_cast<std::uint64_t>(card->model.vram_bytes);
            const auto at = results::parse_pci_address(card->address).value();
            auto& info = listed.emplace_back();
            info.name = card->model.name;
            info.type = results::DeviceType::discrete;
            info.id = timeline().machine.devices[card->index].id;
            info.address = card->model.tells_address ? std::optional(card->address) : std::nullopt;
            info.driver = "slotbench's simulator";
            info.api = api_;
            info.crosses_pcie = true;
            info.vram_bytes = vram_bytes;
            info.vram_held_by_others_bytes = static_cast<std::uint64_t>(card->model.vram_held_bytes);
            info.gpu_uuid =
                fmt::format("5100{:02x}{:02x}-0000-4000-8000-{:012x}", at.bus, 8 * at.device + at.function, at.domain);
            info.memory_types = {{0, vram_bytes, {"device_local"}},
                                 {1, 64 * GiB, {"host_visible", "host_coherent", "host_cached"}}};
            info.has_shader_clock = card->model.has_shader_clock;
            info.simulated = true;
        }
        return listed;
    }

    [[nodiscard]] std::unique_ptr<gpu::Device> open(const gpu::DeviceInfo& info,
                                                    const gpu::DeviceOptions& options) override {
        auto& card = *cards_.at(info.index_in_driver);
        if (options.host_memory_type.value_or(1) != 1) {
            throw Error(ExitCode::bad_input, "the simulated GPU's only type of host memory is 1.");
        }
        if (card.lost || timeline().strike("refuse", card) != nullptr) {
            throw Error(ExitCode::no_device,
                        fmt::format("the driver would not open {} at {}.", info.name, card.address));
        }
        if (timeline().strike("block", card) != nullptr) {
            std::this_thread::sleep_for(std::chrono::hours(1));
        }
        return std::make_unique<SimulatedDevice>(info, card, api_, options);
    }

    [[nodiscard]] host::Seconds patience_to_open() const override { return host::Seconds(3); }

private:
    gpu::Api api_;
    std::vector<Card*> cards_;
};

}  // namespace
}  // namespace slotbench::simulator

std::shared_ptr<slotbench::gpu::Driver> slotbench::gpu::open_driver(Api api) {
    return std::make_shared<simulator::SimulatedDriver>(api);
}
