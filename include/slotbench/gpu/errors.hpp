#pragma once

#include "slotbench/base/error.hpp"

namespace slotbench::gpu {

/// The device died or stopped answering. Nothing more can be measured on it.
class DeviceLost : public Error {
public:
    explicit DeviceLost(const std::string& message) : Error(ExitCode::failed, message) {}
};

/// The device will not open now, for a reason that says nothing against it: another process has it, for example.
class Unavailable : public Error {
public:
    explicit Unavailable(const std::string& message) : Error(ExitCode::no_device, message) {}
};

/// Work did not run as asked, or its data came back changed.
class WrongData : public Error {
public:
    explicit WrongData(const std::string& message) : Error(ExitCode::failed, message) {}
};

/// The driver refused to allocate a buffer's memory.
class OutOfMemory : public Error {
public:
    explicit OutOfMemory(const std::string& message) : Error(ExitCode::failed, message) {}
};

/// The queue's timestamps proved false, and it may have changed to the host's clock. Start the benchmark again.
class ClockChanged : public Error {
public:
    ClockChanged() : Error(ExitCode::failed, "the GPU's timestamps stood still or ran ahead of the host's clock") {}
};

}  // namespace slotbench::gpu
