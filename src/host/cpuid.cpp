#include <array>
#include <cstring>

#include "slotbench/host/machine_primitives.hpp"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

namespace slotbench::host {
namespace {

/// EAX, EBX, ECX and EDX; all zero where the processor has no such leaf.
std::array<unsigned, 4> cpuid_leaf([[maybe_unused]] unsigned leaf) {
    std::array<unsigned, 4> registers{};
#if defined(__x86_64__) || defined(__i386__)
    __get_cpuid(leaf, registers.data(), &registers[1], &registers[2], &registers[3]);
#endif
    return registers;
}

}  // namespace

std::optional<std::string> cpuid_name() {
    const std::array leaves{cpuid_leaf(0x80000002), cpuid_leaf(0x80000003), cpuid_leaf(0x80000004)};
    std::array<char, sizeof leaves + 1> name{};
    std::memcpy(name.data(), leaves.data(), sizeof leaves);
    return name.front() == '\0' ? std::nullopt : std::optional<std::string>(name.data());
}

bool cpuid_shows_hypervisor() {
    return (cpuid_leaf(1)[2] >> 31U) != 0;
}

}  // namespace slotbench::host
