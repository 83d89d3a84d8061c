#pragma once

#include <cstdint>

// The part of NVIDIA's management library that slotbench calls, written from the NVML API Reference.

namespace slotbench::host::nvml {

using Device = struct OpaqueDevice*;

enum class Status : int { success = 0 };
enum class Clock : int { core = 0, memory = 2 };
enum class Traffic : int { sent = 0, received = 1 };
enum class Field : unsigned { corrected_errors = 173, nonfatal_errors = 179, fatal_errors = 180 };
enum class ValueType : int { unsigned_int = 1, unsigned_long = 2, unsigned_long_long = 3 };

struct Utilization {
    unsigned gpu_percent;
    unsigned memory_percent;
};

struct Process {
    unsigned pid;
    std::uint64_t memory_bytes;
    unsigned gpu_instance;
    unsigned compute_instance;
};

struct FieldValue {
    Field field;
    unsigned scope;
    std::int64_t time_us;
    std::int64_t latency_us;
    ValueType type;
    Status status;
    std::uint64_t value;  ///< a union; a narrower type lies in the low bytes
};

/// An entry is null where the driver is too old to have it.
struct Functions {
    Status (*init)();
    Status (*device_at)(const char* pci_address, Device*);
    Status (*uuid)(Device, char*, unsigned room);
    Status (*mig_mode)(Device, unsigned* now, unsigned* pending);
    Status (*utilization)(Device, Utilization*);
    Status (*compute_processes)(Device, unsigned* count, Process*);
    Status (*graphics_processes)(Device, unsigned* count, Process*);
    Status (*process_name)(unsigned pid, char*, unsigned room);
    Status (*clock_mhz)(Device, Clock, unsigned*);
    Status (*max_clock_mhz)(Device, Clock, unsigned*);
    Status (*traffic_kib_per_s)(Device, Traffic, unsigned*);
    Status (*replays)(Device, unsigned*);
    Status (*field_values)(Device, int count, FieldValue*);
};

}  // namespace slotbench::host::nvml
