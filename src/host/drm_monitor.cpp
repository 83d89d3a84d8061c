// What Linux's own GPU drivers tell: amdgpu's files in sysfs, and the use by each client that every DRM driver lists
// in /proc/PID/fdinfo (the kernel's Documentation/gpu/drm-usage-stats.rst).
#include <algorithm>
#include <map>
#include <thread>

#include "slotbench/base/text.hpp"
#include "slotbench/host/clocks.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

/// The lines "drm-KEY: VALUE [UNIT]" of one open file, by KEY.
using DrmUsage = std::map<std::string, std::string>;

DrmUsage read_drm_usage(const Path& fdinfo) {
    DrmUsage usage;
    const auto text = read_attribute(fdinfo).value_or("");
    for (const auto line : split(text, '\n')) {
        if (const auto colon = line.find(':'); line.starts_with("drm-") && colon != std::string_view::npos) {
            usage.emplace(line.substr(4, colon - 4), split(trim(line.substr(colon + 1)), ' ').front());
        }
    }
    return usage;
}

double usage_number(const DrmUsage& usage, const std::string& key) {
    const auto found = usage.find(key);
    return found == usage.end() ? 0 : static_cast<double>(parse_integer<std::uint64_t>(found->second).value_or(0));
}

/// A Vulkan program opens every GPU just to list it.
bool has_done_work(const DrmUsage& usage) {
    return std::ranges::any_of(usage, [&](const auto& line) {
        const auto& key = line.first;
        const bool counts_work =
            (key.starts_with("engine-") && !key.starts_with("engine-capacity-")) || key.starts_with("cycles-");
        return counts_work && usage_number(usage, key) > 0;
    });
}

/// Adds the share of the time that one client kept each engine busy. Most drivers count nanoseconds; xe counts cycles.
void add_engine_shares(std::map<std::string, double>& shares, const DrmUsage& before, const DrmUsage& after,
                       Seconds span) {
    const auto rise = [&](const std::string& key) {
        return before.contains(key) ? std::max(0.0, usage_number(after, key) - usage_number(before, key)) : 0;
    };
    const auto add = [&](const std::string& engine, double share) {
        shares[engine] += share / std::max(1.0, usage_number(after, "engine-capacity-" + engine));
    };
    for (const auto& [key, value] : after) {
        if (key.starts_with("engine-") && !key.starts_with("engine-capacity-")) {
            add(key.substr(7), rise(key) * 1e-9 / span.count());
        } else if (key.starts_with("total-cycles-") && rise(key) > 0) {
            add(key.substr(13), rise(key.substr(6)) / rise(key));
        }
    }
}

/// The present and the highest level of a list such as "0: 500Mhz\n1: 2100Mhz *".
void read_clock_levels(const Path& file, std::optional<std::uint32_t>& now, std::optional<std::uint32_t>& highest) {
    const auto text = to_lower(read_attribute(file).value_or(""));
    for (const auto line : split(text, '\n')) {
        const auto level = line.substr(0, line.find("mhz"));
        const auto mhz = parse_integer<std::uint32_t>(trim(level.substr(level.find(':') + 1)));
        highest = std::max(highest, mhz);
        now = trim(line).ends_with('*') ? mhz : now;
    }
}

class DrmMonitor final : public GpuMonitor {
public:
    DrmMonitor(std::string address, const std::optional<Path>& sysfs)
        : address_(std::move(address)),
          folder_(sysfs.value_or("/sys") / "bus/pci/devices" / path_from(address_)),
          proc_(proc_folder(sysfs)) {}

    [[nodiscard]] std::optional<double> utilization_percent() const override {
        if (const auto percent = read_decimal<unsigned>(folder_ / "gpu_busy_percent"); percent && *percent <= 100) {
            return *percent;
        }
        auto found = find_clients();
        if (found.clients.empty()) {
            return std::nullopt;
        }
        const Stopwatch stopwatch;
        for (auto& [id, client] : found.clients) {
            client.usage = read_drm_usage(client.fdinfo);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));  // three frames of a display
        std::map<std::string, double> shares;
        for (const auto& [id, client] : found.clients) {
            add_engine_shares(shares, client.usage, read_drm_usage(client.fdinfo), stopwatch.elapsed());
        }
        std::optional<double> busiest;
        for (const auto& [engine, share] : shares) {
            busiest = std::max(busiest.value_or(0), 100 * std::min(share, 1.0));
        }
        return busiest;
    }

    [[nodiscard]] std::optional<std::vector<GpuProcess>> other_processes() const override {
        const auto found = find_clients();
        std::vector<GpuProcess> others;
        for (const auto& [id, client] : found.clients) {
            if (client.pid != own_process_id() && has_done_work(client.usage) &&
                std::ranges::count(others, client.pid, &GpuProcess::pid) == 0) {
                const auto name = read_attribute(proc_ / std::to_string(client.pid) / "comm");
                others.push_back({client.pid, printable(name.value_or(""))});
            }
        }
        // With no client at all, the driver may be one that lists none.
        return others.empty() && (found.some_hidden || found.clients.empty()) ? std::nullopt : std::optional(others);
    }

    [[nodiscard]] GpuClocks clocks() const override {
        GpuClocks clocks;
        read_clock_levels(folder_ / "pp_dpm_sclk", clocks.core_mhz, clocks.core_max_mhz);
        read_clock_levels(folder_ / "pp_dpm_mclk", clocks.memory_mhz, clocks.memory_max_mhz);
        return clocks;
    }

    [[nodiscard]] LinkCounters link_counters() const override {
        // On some RDNA cards, which are graphics generation 10 and later, amdgpu answers 0 without counting.
        const auto replays = read_decimal<std::uint64_t>(folder_ / "pcie_replay_count");
        const bool may_be_dummy = replays == 0U && read_decimal<int>(folder_ / "ip_discovery/die/0/GC/0/major") >= 10;
        return {.replays = may_be_dummy ? std::nullopt : replays};
    }

private:
    struct Client {
        std::uint32_t pid;
        Path fdinfo;
        DrmUsage usage;
    };
    struct Clients {
        std::map<std::string, Client> clients;  ///< by the driver's id, since one may be open under several numbers
        bool some_hidden = false;               ///< other users' processes are closed to all but root
    };

    [[nodiscard]] Clients find_clients() const {
        Clients found{.some_hidden = has_own_process_ids()};
        if (entries_of(folder_ / "drm").empty()) {
            return found;
        }
        for (const auto& process : entries_of(proc_)) {
            const auto pid = parse_integer<std::uint32_t>(path_text(process.filename()));
            if (!pid) {
                continue;
            }
            std::error_code error;
            const std::filesystem::directory_iterator probe(process / "fd", error);
            found.some_hidden = found.some_hidden || error == std::errc::permission_denied;
            for (const auto& file : entries_of(process / "fd")) {
                if (path_text(std::filesystem::read_symlink(file, error)).starts_with("/dev/dri/")) {
                    const auto fdinfo = process / "fdinfo" / file.filename();
                    if (auto usage = read_drm_usage(fdinfo); usage["pdev"] == address_) {
                        const auto id = usage["client-id"];
                        found.clients.emplace(id, Client{*pid, fdinfo, std::move(usage)});
                    }
                }
            }
        }
        return found;
    }

    std::string address_;
    Path folder_;
    Path proc_;
};

}  // namespace

std::unique_ptr<GpuMonitor> drm_monitor(const std::string& pci_address, const std::optional<Path>& sysfs) {
    return std::make_unique<DrmMonitor>(pci_address, sysfs);
}

}  // namespace slotbench::host
