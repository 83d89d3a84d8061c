// The part of the CUDA Driver API that slotbench uses, declared from NVIDIA's documentation of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "slotbench/gpu/errors.hpp"
#include "slotbench/host/library.hpp"

namespace slotbench::gpu::cuda {

using ContextHandle = struct OpaqueContext*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using Address = std::uint64_t;
using Uuid = std::array<std::uint8_t, 16>;

enum class Status {
    success = 0,
    invalid_value = 1,
    out_of_memory = 2,
    stub_library = 34,
    device_unavailable = 46,
    no_device = 100,
    invalid_device = 101,
    peer_access_unsupported = 217,
    invalid_ptx = 218,
    jit_compiler_not_found = 221,
    not_ready = 600,
    too_many_peers = 711,
    system_not_ready = 802,
    system_driver_mismatch = 803,
    compat_not_supported_on_device = 804,
    unknown = 999,
};

enum class Attribute {
    integrated = 18,
    compute_mode = 20,
    async_engine_count = 40,
    unified_addressing = 41,
    compute_capability_major = 75,
};

enum class JitOption { error_log_buffer = 5, error_log_buffer_size_bytes = 6 };

constexpr int computemode_prohibited = 2;
constexpr int computemode_exclusive_process = 3;
constexpr unsigned memhostalloc_portable = 1;
constexpr unsigned memhostalloc_devicemap = 2;
constexpr unsigned memhostalloc_writecombined = 4;
constexpr unsigned stream_non_blocking = 1;
constexpr int mem_handle_type_posix_file_descriptor = 1;

struct AllocationRequest {
    int kind = 1;  // pinned
    int export_as = mem_handle_type_posix_file_descriptor;
    int location = 3;  // a NUMA node of the host
    int numa_node = 0;
    void* windows_attributes = nullptr;
    std::uint64_t flags = 0;
};

/// As in "CUDA_ERROR_UNKNOWN".
std::string status_name(Status status);

/// Throws Error(failed), naming the call, unless it succeeded.
void check(Status status, const char* call);

/// Throws Error(no_device) if the library or that function of it is missing.
host::AnyFunction driver_function(const char* name);

template <class... Parameters>
class Call {
public:
    explicit Call(const char* name)
        : name_(name), function_(reinterpret_cast<Status (*)(Parameters...)>(driver_function(name))) {}

    void operator()(Parameters... arguments) const { check(attempt(arguments...), name_); }
    Status attempt(Parameters... arguments) const { return function_(arguments...); }

private:
    const char* name_;
    Status (*function_)(Parameters...);
};

/// Every driver since CUDA 11.0 has all of these. A name without its _v2 is an older function with other parameters.
struct DriverApi {
    Call<unsigned> init{"cuInit"};
    Call<int*> driver_version{"cuDriverGetVersion"};
    Call<Status, const char**> error_name{"cuGetErrorName"};

    Call<int*> device_count{"cuDeviceGetCount"};
    Call<int*, int> device{"cuDeviceGet"};
    Call<char*, int, int> device_name{"cuDeviceGetName"};
    Call<char*, int, int> device_address{"cuDeviceGetPCIBusId"};
    Call<Uuid*, int> device_uuid{"cuDeviceGetUuid"};  // the card's; its _v2 gives that of a MIG instance
    Call<std::size_t*, int> device_memory{"cuDeviceTotalMem_v2"};
    Call<int*, Attribute, int> device_attribute{"cuDeviceGetAttribute"};

    Call<ContextHandle*, int> retain_context{"cuDevicePrimaryCtxRetain"};
    Call<int> release_context{"cuDevicePrimaryCtxRelease_v2"};
    Call<ContextHandle> set_context{"cuCtxSetCurrent"};
    Call<int*, int, int> can_access_peer{"cuDeviceCanAccessPeer"};
    Call<ContextHandle, unsigned> enable_peer_access{"cuCtxEnablePeerAccess"};
    Call<ContextHandle> disable_peer_access{"cuCtxDisablePeerAccess"};

    Call<ModuleHandle*, const void*, unsigned, JitOption*, void**> load_module{"cuModuleLoadDataEx"};
    Call<FunctionHandle*, ModuleHandle, const char*> find_function{"cuModuleGetFunction"};

    Call<std::size_t*, std::size_t*> free_and_total_memory{"cuMemGetInfo_v2"};
    Call<Address*, std::size_t> allocate_vram{"cuMemAlloc_v2"};
    Call<Address> free_vram{"cuMemFree_v2"};
    Call<void**, std::size_t, unsigned> allocate_pinned{"cuMemHostAlloc"};
    Call<Address*, void*, unsigned> address_of_pinned{"cuMemHostGetDevicePointer_v2"};
    Call<void*> free_pinned{"cuMemFreeHost"};

    Call<std::size_t*, const AllocationRequest*, int> granularity{"cuMemGetAllocationGranularity"};
    Call<std::uint64_t*, std::size_t, const AllocationRequest*, std::uint64_t> create_pages{"cuMemCreate"};
    Call<void*, std::uint64_t, int, std::uint64_t> export_pages{"cuMemExportToShareableHandle"};
    Call<std::uint64_t> release_pages{"cuMemRelease"};

    Call<StreamHandle*, unsigned> create_stream{"cuStreamCreate"};
    Call<StreamHandle> query_stream{"cuStreamQuery"};
    Call<EventHandle*, unsigned> create_event{"cuEventCreate"};
    Call<EventHandle, StreamHandle> record_event{"cuEventRecord"};
    Call<float*, EventHandle, EventHandle> elapsed_ms{"cuEventElapsedTime"};
    Call<Address, Address, std::size_t, StreamHandle> copy{"cuMemcpyAsync"};
    Call<Address, unsigned char, std::size_t, StreamHandle> fill{"cuMemsetD8Async"};
    /// The grid's three sizes, the block's three, and the bytes of dynamic shared memory.
    Call<FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, StreamHandle, void**,
         void**>
        launch{"cuLaunchKernel"};
};

/// Opens the library at its first use. Throws Error(no_device), with a clause that names what is missing.
const DriverApi& cu();

/// Has the driver look for its GPUs, which takes a tenth of a second the first time. Throws as cu() does.
void start_driver();

int attribute_of(int device, Attribute attribute);

}  // namespace slotbench::gpu::cuda
