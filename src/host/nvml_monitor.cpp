#include <algorithm>
#include <array>
#include <set>

#include "nvml.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/library.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

template <class Function, class... Arguments>
bool nvml_succeeds(Function* function, Arguments... arguments) {
    return function != nullptr && function(arguments...) == nvml::Status::success;
}

/// For a call whose last argument is its answer.
template <class Answer = unsigned, class Function, class... Arguments>
std::optional<Answer> ask_nvml(Function* function, Arguments... arguments) {
    Answer answer{};
    return nvml_succeeds(function, arguments..., &answer) ? std::optional(answer) : std::nullopt;
}

/// All null where there is no library, or it does not start.
nvml::Functions start_nvml() {
    auto* library = open_library(nvml_library_name());
    nvml::Functions calls{};
    resolve(library, "nvmlInit_v2", calls.init);
    resolve(library, "nvmlDeviceGetHandleByPciBusId_v2", calls.device_at);
    resolve(library, "nvmlDeviceGetUUID", calls.uuid);
    resolve(library, "nvmlDeviceGetMigMode", calls.mig_mode);
    resolve(library, "nvmlDeviceGetUtilizationRates", calls.utilization);
    resolve(library, "nvmlDeviceGetComputeRunningProcesses_v2", calls.compute_processes);
    resolve(library, "nvmlDeviceGetGraphicsRunningProcesses_v2", calls.graphics_processes);
    resolve(library, "nvmlSystemGetProcessName", calls.process_name);
    resolve(library, "nvmlDeviceGetClockInfo", calls.clock_mhz);
    resolve(library, "nvmlDeviceGetMaxClockInfo", calls.max_clock_mhz);
    resolve(library, "nvmlDeviceGetPcieThroughput", calls.traffic_kib_per_s);
    resolve(library, "nvmlDeviceGetPcieReplayCounter", calls.replays);
    resolve(library, "nvmlDeviceGetFieldValues", calls.field_values);
    return nvml_succeeds(calls.init) ? calls : nvml::Functions{};
}

const nvml::Functions& nvml_functions() {
    static const auto calls = start_nvml();
    return calls;
}

std::optional<std::uint64_t> count_in(const nvml::FieldValue& field) {
    using enum nvml::ValueType;
    if (field.status != nvml::Status::success || field.type < unsigned_int || field.type > unsigned_long_long) {
        return std::nullopt;
    }
    return field.type == unsigned_int    ? static_cast<unsigned>(field.value)
           : field.type == unsigned_long ? static_cast<unsigned long>(field.value)
                                         : field.value;
}

class NvmlMonitor final : public GpuMonitor {
public:
    explicit NvmlMonitor(nvml::Device device) : device_(device) {}

    [[nodiscard]] std::optional<double> utilization_percent() const override {
        const auto rates = ask_nvml<nvml::Utilization>(calls_.utilization, device_);
        return rates && rates->gpu_percent <= 100 ? std::optional<double>(rates->gpu_percent) : std::nullopt;
    }

    [[nodiscard]] std::optional<std::vector<GpuProcess>> other_processes() const override {
        std::set<std::uint32_t> pids;
        for (auto* list : {calls_.compute_processes, calls_.graphics_processes}) {
            std::vector<nvml::Process> processes(1024);
            auto count = static_cast<unsigned>(processes.size());
            if (!nvml_succeeds(list, device_, &count, processes.data()) || count > processes.size()) {
                return std::nullopt;
            }
            for (unsigned index = 0; index < count; ++index) {
                pids.insert(processes[index].pid);
            }
        }
        auto others = others_among(pids, own_process_id(), has_own_process_ids());
        if (others) {
            std::ranges::for_each(*others, [&](GpuProcess& process) { process.name = name_of(process.pid); });
        }
        return others;
    }

    [[nodiscard]] GpuClocks clocks() const override {
        return {ask_nvml(calls_.clock_mhz, device_, nvml::Clock::core), core_max_mhz_,
                ask_nvml(calls_.clock_mhz, device_, nvml::Clock::memory), memory_max_mhz_};
    }

    [[nodiscard]] std::optional<double> link_gb_per_s() const override {
        const auto sent = ask_nvml(calls_.traffic_kib_per_s, device_, nvml::Traffic::sent);
        const auto received = ask_nvml(calls_.traffic_kib_per_s, device_, nvml::Traffic::received);
        return sent && received ? std::optional(std::max(*sent, *received) * 1024e-9) : std::nullopt;
    }

    [[nodiscard]] LinkCounters link_counters() const override {
        LinkCounters counters{.replays = ask_nvml(calls_.replays, device_)};
        using enum nvml::Field;
        std::array<nvml::FieldValue, 3> fields{{{corrected_errors}, {nonfatal_errors}, {fatal_errors}}};
        if (nvml_succeeds(calls_.field_values, device_, static_cast<int>(fields.size()), fields.data())) {
            counters.corrected = count_in(fields[0]);
            const auto nonfatal = count_in(fields[1]);
            const auto fatal = count_in(fields[2]);
            counters.uncorrected = nonfatal && fatal ? std::optional(*nonfatal + *fatal) : std::nullopt;
        }
        return counters;
    }

    [[nodiscard]] GpuIdentity identity() const override {
        GpuIdentity identity;
        if (std::array<char, 97> uuid{}; nvml_succeeds(calls_.uuid, device_, uuid.data(), 96U)) {
            identity.uuid = printable(uuid.data());
        }
        if (unsigned mode = 0, pending = 0; nvml_succeeds(calls_.mig_mode, device_, &mode, &pending)) {
            identity.mig_enabled = mode == 1;
        }
        return identity;
    }

private:
    /// The program's name alone. NVML gives its path, and may add its arguments.
    [[nodiscard]] std::string name_of(unsigned pid) const {
        std::array<char, 1025> text{};
        if (pid == 0 || !nvml_succeeds(calls_.process_name, pid, text.data(), 1024U)) {
            return {};
        }
        std::string_view path = text.data();
        path = path.substr(0, path.find(" -"));
        return printable(path.substr(path.find_last_of("/\\") + 1, 64));
    }

    const nvml::Functions& calls_ = nvml_functions();
    nvml::Device device_;
    std::optional<std::uint32_t> core_max_mhz_ = ask_nvml(calls_.max_clock_mhz, device_, nvml::Clock::core);
    std::optional<std::uint32_t> memory_max_mhz_ = ask_nvml(calls_.max_clock_mhz, device_, nvml::Clock::memory);
};

}  // namespace

std::optional<std::vector<GpuProcess>> others_among(std::set<std::uint32_t> pids, std::uint32_t own,
                                                    bool in_container) {
    // In a container the driver may give the host's numbers, so any one may be this process. Or it may hide those
    // outside, so finding none proves nothing.
    const bool has_own = pids.erase(own) != 0;
    if (in_container && pids.size() <= (has_own ? 0U : 1U)) {
        return std::nullopt;
    }
    if (in_container && !has_own) {
        return std::vector<GpuProcess>(pids.size() - 1);
    }
    std::vector<GpuProcess> others;
    std::ranges::transform(pids, std::back_inserter(others), [](std::uint32_t pid) { return GpuProcess{pid}; });
    return others;
}

bool has_nvml() {
    return open_library(nvml_library_name()) != nullptr;
}

void prepare_gpu_monitors() {
    nvml_functions();
}

std::unique_ptr<GpuMonitor> open_gpu_monitor(const std::string& pci_address, const std::optional<Path>& sysfs) {
    if (!results::parse_pci_address(pci_address)) {
        return std::make_unique<GpuMonitor>();
    }
    if (const auto device =
            sysfs ? std::nullopt : ask_nvml<nvml::Device>(nvml_functions().device_at, pci_address.c_str())) {
        return std::make_unique<NvmlMonitor>(*device);
    }
    return drm_monitor(pci_address, sysfs);
}

}  // namespace slotbench::host
