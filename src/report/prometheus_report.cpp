#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/escaping.hpp"
#include "slotbench/report/exports.hpp"
#include "slotbench/results/time.hpp"

namespace slotbench::report {
namespace {

struct Metric {
    std::string_view name, help;
};

namespace metrics {
constexpr Metric check_verdict{"check_verdict", "1 for the verdict of the machine's newest check, 0 for the others."};
constexpr Metric check_time{"check_timestamp_seconds", "When the machine's newest check began."};
constexpr Metric check_warning{"check_warning", "A warning or fault of the machine as a whole."};
constexpr Metric gpu_verdict{"gpu_verdict", "1 for the GPU's verdict in its newest check, 0 for the others."};
constexpr Metric gpu_check_time{"gpu_check_timestamp_seconds", "When the GPU's newest check began."};
constexpr Metric warning{"warning", "A warning or fault of the GPU's newest check or run."};
constexpr Metric run_info{"run_info", "What the newest run measured, and with what."};
constexpr Metric run_time{"run_timestamp_seconds", "When the newest run began."};
constexpr Metric generation{"link_generation", "The PCIe generation of the slot's link or of the path's narrowest."};
constexpr Metric lanes{"link_lanes", "The width of the slot's link or of the path's narrowest."};
constexpr Metric errors{"pcie_errors", "Errors counted on the GPU's path during the run. Absent where unknown."};
constexpr Metric past_errors{"pcie_errors_since_boot", "Errors counted on the GPU's path since the machine started."};
constexpr Metric latency{"latency_seconds", "A benchmark's headline."};
constexpr Metric bandwidth{"bandwidth_bytes_per_second", "A benchmark's headline."};
constexpr Metric cached_read{"cached_read_bytes_per_second", "A headline that counts cache hits, not the link."};
constexpr Metric unreliable{"benchmark_unreliable", "The benchmark's figure is left out, for the reason in code."};
constexpr Metric failed{"benchmark_failed", "1 if the benchmark failed or found damaged data."};
constexpr Metric peer{"peer_bandwidth_bytes_per_second", "Copies from one GPU to another."};
}  // namespace metrics

/// Labels as they are written. Prometheus takes an empty one for none, so it is left out.
struct Labels {
    std::string text;

    [[nodiscard]] Labels with(std::string_view name, std::string_view value) const {
        return value.empty() ? *this
                             : Labels{fmt::format(R"({}{}{}="{}")", text, text.empty() ? "" : ",", name,
                                                  escape_prometheus(value))};
    }
};

/// Holds each series once, since the textfile collector rejects one that comes twice.
class Exposition {
public:
    void set(const Metric& metric, const Labels& labels, std::optional<double> value) {
        if (value) {
            families_[{metric.name, metric.help}][labels.text] = *value;
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text;
        for (const auto& [metric, series] : families_) {
            text += fmt::format("# HELP slotbench_{0} {1}\n# TYPE slotbench_{0} gauge\n", metric.first, metric.second);
            for (const auto& [labels, value] : series) {
                text += fmt::format("slotbench_{}{{{}}} {:.12g}\n", metric.first, labels, value);
            }
        }
        return text;
    }

private:
    std::map<std::pair<std::string_view, std::string_view>, std::map<std::string, double>> families_;
};

Labels machine_labels(const results::Platform& platform) {
    return Labels().with("machine", platform.machine.value_or("").empty() ? platform.name : *platform.machine);
}

std::optional<double> timestamp_of(const std::optional<std::string>& time) {
    const auto parsed = results::parse_time(time.value_or(""));
    return parsed ? std::optional(static_cast<double>(parsed->time_since_epoch().count())) : std::nullopt;
}

void add_verdict(Exposition& out, const Metric& metric, const Labels& labels, results::Verdict verdict) {
    for (const auto& [each, name] : names(verdict)) {
        out.set(metric, labels.with("verdict", name), each == verdict ? 1 : 0);
    }
}

void add_warnings(Exposition& out, const Metric& metric, const Labels& labels,
                  const std::vector<results::Warning>& warnings) {
    for (const auto& each : warnings) {
        if (each.severity != results::Severity::note) {
            out.set(metric, labels.with("code", each.code).with("severity", name_of(each.severity)), 1);
        }
    }
}

void add_slot(Exposition& out, const Labels& gpu, const results::Slot& slot) {
    for (const auto& [name, link] : {std::pair("load", slot.link.load), std::pair("best", slot.link.best),
                                     std::pair("narrowest", slot.link.narrowest)}) {
        out.set(metrics::generation, gpu.with("link", name), link.generation());
        out.set(metrics::lanes, gpu.with("link", name), link.width);
    }
    out.set(metrics::errors, gpu, slot.pcie_errors);
    using results::PathErrors;
    for (const auto& [kind, counter] : {std::pair("corrected", &PathErrors::corrected_since_boot),
                                        std::pair("uncorrected", &PathErrors::uncorrected_since_boot),
                                        std::pair("replays", &PathErrors::replays_since_boot)}) {
        std::optional<std::uint64_t> total;
        for (const auto& function : slot.errors) {
            if (const auto count = function.*counter) {
                total = total.value_or(0) + *count;
            }
        }
        out.set(metrics::past_errors, gpu.with("kind", kind), total);
    }
}

void add_benchmark(Exposition& out, const Labels& gpu, const results::Result& result, const results::Benchmark& entry) {
    const auto labels = gpu.with("benchmark", entry.name).with("path", entry.path).with("direction", entry.direction);
    add_warnings(out, metrics::warning, gpu, entry.warnings);
    if (entry.status != results::Status::skipped) {
        out.set(metrics::failed, labels, entry.went_wrong() ? 1 : 0);
    }
    const auto value = entry.status == results::Status::measured && entry.headline
                           ? analysis::usable_value(*entry.headline)
                           : std::nullopt;
    if (!value) {
        return;
    }
    // A run from the far NUMA node must not look like a step in the near one's graph.
    const auto node = result.options.numa_node;
    const auto figure = labels.with("numa_node", node ? std::to_string(*node) : "");
    if (const auto* doubt = result.doubt(entry)) {
        out.set(metrics::unreliable, labels.with("code", doubt->code), 1);
    } else if (entry.unit == "ns") {
        out.set(metrics::latency, figure, *value / 1e9);
    } else if (entry.unit == "GB/s" || entry.unit == "Gbit/s") {
        out.set(results::spec_of(entry.name).counts_cache_hits ? metrics::cached_read : metrics::bandwidth, figure,
                *value * (entry.unit == "GB/s" ? 1e9 : 1e9 / 8));
    }
}

void add_run(Exposition& out, const Labels& gpu, const results::Result& result) {
    if (result.benchmarks.empty()) {  // the GPU could not be opened
        return;
    }
    const auto& device = result.device;
    out.set(metrics::run_info,
            gpu.with("gpu", analysis::gpu_model(result))
                .with("slot", analysis::slot_name(result))
                .with("platform", result.platform.name)
                .with("bios", result.platform.bios.value_or(""))
                .with("kernel", result.platform.kernel.value_or(""))
                .with("driver", device ? device->driver.value_or("") : "")
                .with("api", device ? name_of(device->api) : "")
                .with("source", name_of(result.source))
                .with("version", result.tool.version.value_or("")),
            1);
    out.set(metrics::run_time, gpu, timestamp_of(result.time));
    add_warnings(out, metrics::warning, gpu, result.warnings);
    if (result.slot && analysis::crosses_pcie(result)) {
        add_slot(out, gpu, *result.slot);
    }
    for (const auto& entry : result.benchmarks) {
        add_benchmark(out, gpu, result, entry);
    }
}

void add_machine(Exposition& out, const Labels& machine, const results::MachineCheck& check) {
    add_verdict(out, metrics::check_verdict, machine, check.verdict);
    out.set(metrics::check_time, machine, timestamp_of(check.time));
    add_warnings(out, metrics::check_warning, machine, check.warnings);
    const auto is_doubted = [&](const results::PeerCopy& copy) {
        return std::ranges::any_of(check.gpus, [&](const results::CheckedGpu& gpu) {
            return (gpu.address == copy.from || gpu.address == copy.to) &&
                   std::ranges::count(gpu.warnings, results::Severity::unreliable, &results::Warning::severity) > 0;
        });
    };
    for (const auto& copy : check.peers) {
        if (copy.status == results::Status::measured && copy.gb_per_s && !is_doubted(copy)) {
            out.set(metrics::peer,
                    machine.with("from", copy.from).with("to", copy.to).with("route", name_of(copy.route)),
                    *copy.gb_per_s * 1e9);
        }
    }
}

/// The newest of several records for each set of labels. Of two with one time, the later given stays.
template <class Record>
struct Newest {
    struct Dated {
        std::optional<double> time;
        const Record* record = nullptr;
    };
    std::map<std::string, Dated> by_labels;

    void offer(const Labels& labels, const std::optional<std::string>& time, const Record& record) {
        const Dated offered{timestamp_of(time), &record};
        if (auto& held = by_labels[labels.text]; offered.time >= held.time) {
            held = offered;
        }
    }
};

}  // namespace

std::string prometheus_report(const analysis::Records& records) {
    Newest<results::MachineCheck> machines;
    for (const auto& saved : records.checks) {
        machines.offer(machine_labels(saved.check.platform), saved.check.time, saved.check);
    }
    // A plain run brings newer figures, but no verdict.
    Newest<analysis::Run> checked;
    Newest<results::Result> measured;
    for (const auto& run : records.runs) {
        if (const auto& result = run.result; result.source != results::Source::published) {
            const auto gpu = machine_labels(result.platform)
                                 .with("address", result.device ? analysis::position_of(result).address : "");
            measured.offer(gpu, result.time, result);
            if (run.verdict != results::Verdict::unknown) {
                checked.offer(gpu, result.time, run);
            }
        }
    }

    Exposition out;
    for (const auto& [labels, newest] : machines.by_labels) {
        add_machine(out, {labels}, *newest.record);
    }
    for (const auto& [labels, newest] : checked.by_labels) {
        add_verdict(out, metrics::gpu_verdict, {labels}, newest.record->verdict);
        out.set(metrics::gpu_check_time, {labels}, newest.time);
        add_warnings(out, metrics::warning, {labels}, newest.record->result.warnings);
    }
    for (const auto& [labels, newest] : measured.by_labels) {
        add_run(out, {labels}, *newest.record);
    }
    return out.text();
}

}  // namespace slotbench::report
