#include "slotbench/host/perf_events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

bool is_event_word(std::string_view text) {
    return !text.empty() &&
           text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") ==
               std::string_view::npos;
}

/// "0-7,32-35" as the numbers it covers, in order; empty if it is malformed.
std::vector<int> numbers_in_ranges(std::string_view text) {
    std::vector<int> numbers;
    for (const auto range : split(text, ',')) {
        const auto ends = split(range, '-');
        const auto first = parse_integer<std::uint16_t>(ends.front());
        const auto last = parse_integer<std::uint16_t>(ends.back());
        if (!first || !last) {
            return {};
        }
        for (int number = *first; number <= *last; ++number) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

std::optional<std::size_t> config_word(std::string_view name) {
    constexpr std::array<std::string_view, 3> words{"config", "config1", "config2"};
    const auto* found = std::find(words.data(), words.data() + words.size(), name);
    const auto index = static_cast<std::size_t>(found - words.data());
    return index < words.size() ? std::optional(index) : std::nullopt;
}

/// A format file reads "config:0-7,32-35": the value's bits go, lowest first, to those places.
void place_term(const EventName::Term& term, const Path& pmu, EncodedEvent& encoded) {
    if (const auto whole = config_word(term.name)) {
        encoded.config.at(*whole) |= term.value;
        return;
    }
    const auto format = read_attribute(pmu / "format" / term.name).value_or("");
    const auto parts = split(format, ':');
    const auto word = config_word(parts.front());
    const auto bits = numbers_in_ranges(parts.back());
    if (!word || bits.empty() || std::ranges::max(bits) > 63) {
        throw Unsupported(fmt::format("the PMU {} has no usable term '{}'", path_text(pmu.filename()), term.name));
    }
    auto rest = term.value;
    for (const int bit : bits) {
        encoded.config.at(*word) |= (rest & 1U) << bit;
        rest >>= 1U;
    }
    if (rest != 0) {
        throw Unsupported(fmt::format("{:#x} does not fit the {} bits of '{}'", term.value, bits.size(), term.name));
    }
}

std::vector<Path> pmus_named(const std::string& name, const Path& sysfs) {
    std::vector<Path> pmus;
    for (const auto& entry : entries_of(sysfs / "bus/event_source/devices")) {
        const auto found = path_text(entry.filename());
        if (found == name ||
            (found.starts_with(name + "_") && parse_integer<unsigned>(found.substr(name.size() + 1)))) {
            pmus.push_back(entry);
        }
    }
    return pmus;
}

}  // namespace

EventName parse_event_name(std::string_view text) {
    const auto malformed = [&] {
        return Error(ExitCode::bad_input,
                     fmt::format("the event '{}' is not PMU/TERMS/. Try amd_nb/event=0xec,umask=0x0f/.", text));
    };
    const auto parts = split(text, '/');
    if (parts.size() != 3 || !is_event_word(parts[0]) || !parts[2].empty()) {
        throw malformed();
    }
    EventName event{std::string(parts[0]), {}};
    for (const auto term : split(parts[1], ',')) {
        const auto sides = split(term, '=');
        const auto number = sides.size() == 1 ? "1" : to_lower(sides[1]);
        const auto value = number.starts_with("0x") ? parse_integer<std::uint64_t>(number.substr(2), 16)
                                                    : parse_integer<std::uint64_t>(number);
        if (sides.size() > 2 || !is_event_word(sides[0]) || !value) {
            throw malformed();
        }
        event.terms.push_back({std::string(sides[0]), *value});
    }
    return event;
}

std::vector<EncodedEvent> encode_event(const EventName& event, const Path& sysfs) {
    std::vector<EncodedEvent> events;
    for (const auto& pmu : pmus_named(event.pmu, sysfs)) {
        if (const auto type = read_decimal<std::uint32_t>(pmu / "type")) {
            EncodedEvent encoded{*type, {}, numbers_in_ranges(read_attribute(pmu / "cpumask").value_or(""))};
            for (const auto& term : event.terms) {
                place_term(term, pmu, encoded);
            }
            events.push_back(encoded);
        }
    }
    if (events.empty()) {
        throw Unsupported(fmt::format("the counter is missing: this machine has no PMU named {}", event.pmu));
    }
    return events;
}

CpuModel parse_cpu_model(std::string_view cpuinfo) {
    CpuModel cpu;
    for (const auto line : split(cpuinfo.substr(0, cpuinfo.find("\n\n")), '\n')) {
        const auto sides = split(line, ':');
        const auto key = trim(sides.front());
        const auto value = trim(sides.back());
        if (key == "vendor_id") {
            cpu.vendor = value;
        } else if (key == "cpu family" || key == "model") {
            (key == "model" ? cpu.model : cpu.family) = parse_integer<std::uint32_t>(value).value_or(0);
        }
    }
    return cpu;
}

CpuModel running_cpu_model() {
    return parse_cpu_model(read_attribute("/proc/cpuinfo").value_or(""));
}

std::optional<std::string> known_probe_event(const CpuModel& cpu) {
    // The same numbers mean other things on other generations, so each is tied to its models.
    // Encodings are as libpfm4, likwid and Linux's event lists give them.
    struct IntelEvent {
        std::vector<std::uint32_t> models;
        const char* event;
    };
    const std::vector<IntelEvent> intel_events{
        // Skylake to Comet Lake: responses to external snoops (miss, hit, hit modified)
        {{0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6}, "uncore_cbox/event=0x22,umask=0x2d/"},
        // Alder and Raptor Lake: coherency tracker allocations
        {{0x97, 0x9a, 0xb7, 0xba, 0xbf}, "uncore_arb/event=0x84,umask=0x01/"},
        // Skylake-SP and Ice Lake-SP: external snoops sent to cores
        {{0x55, 0x6a, 0x6c}, "uncore_cha/event=0x33,umask=0x21/"},
        // Sapphire and Emerald Rapids: requests from I/O
        {{0x8f, 0xcf}, "uncore_cha/event=0x35,umask=0xc001ff04/"},
    };
    if (cpu.vendor == "AuthenticAMD" && cpu.family == 0x15) {
        return "amd_nb/event=0xec,umask=0x0f/";
    }
    for (const auto& known : intel_events) {
        if (cpu.vendor == "GenuineIntel" && cpu.family == 6 && std::ranges::count(known.models, cpu.model) != 0) {
            return known.event;
        }
    }
    return std::nullopt;
}

}  // namespace slotbench::host
