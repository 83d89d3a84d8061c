// The entry points of the stand-in libcuda.so.1. VRAM is host memory, and a stream's work runs when it is asked about.
#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <vector>

#include "cuda_entries.h"
#include "stand_in.hpp"

namespace stand_in {

using namespace slotbench::gpu::cuda;

const std::size_t vram_bytes = (setting("STAND_IN_ROOMY").empty() ? 192 : 1024) * (std::size_t{1} << 20);
constexpr std::size_t granule_bytes = 2 << 20;

struct Card;

struct Commands {
    Card* card;
    std::deque<std::function<bool()>> pending;  ///< each says whether it has ended

    bool advance() {
        while (!pending.empty() && pending.front()()) {
            pending.pop_front();
        }
        return pending.empty();
    }
};

struct Event {
    Card* card;
    std::optional<std::chrono::steady_clock::time_point> time;
};

struct Function {
    Card* card;
    std::string name;
};

/// A GPU and its primary context.
struct Card {
    int retained = 0;
    std::string ptx;
    std::deque<Commands> streams;
    std::deque<Event> events;
    std::deque<Function> functions;
    std::set<const Card*> peers;
};

struct Allocation {
    Card* card;
    bool pinned;
    std::size_t size_bytes;
};

std::map<int, Card> cards;
std::map<Address, Allocation> allocations;
thread_local Card* current_card = nullptr;
bool started = false;

std::vector<std::string> gpu_addresses() {
    std::vector<std::string> addresses;
    std::istringstream list(setting("STAND_IN_GPUS"));
    for (std::string address; std::getline(list, address, ',');) {
        addresses.push_back(address);
    }
    return addresses;
}

Card& context() {
    require(current_card != nullptr && current_card->retained > 0, "a context must be current");
    return *current_card;
}

template <class Object>
Object& own(Object* object) {
    require(object->card == &context(), "streams, events and kernels serve only their own context");
    return *object;
}

const auto& allocation_at(Address address) {
    const auto after = allocations.upper_bound(address);
    require(after != allocations.begin(), "an address must lie in an allocation");
    return *std::prev(after);
}

char* reach(Address address, std::size_t size_bytes) {
    const auto& [start, allocation] = allocation_at(address);
    require(address + size_bytes <= start + allocation.size_bytes, "a range must lie in one allocation");
    require(allocation.pinned || allocation.card == &context() || context().peers.contains(allocation.card),
            "another GPU's VRAM needs peer access");
    return reinterpret_cast<char*>(address);
}

void require_idle(Card& card) {
    require(std::ranges::all_of(card.streams, &Commands::advance), "this call would wait for work that does not end");
}

void enqueue(Commands* stream, std::function<bool()> command) {
    own(stream).pending.push_back(std::move(command));
    require(stream->pending.size() < 1000, "a stream with so many pending commands would block the host");
}

void enqueue_work(Commands* stream, const std::string& name, char* target, const std::function<void()>& work) {
    if (strikes("STAND_IN_HANGS", name)) {
        return enqueue(stream, [] { return false; });
    }
    enqueue(stream, [=] {
        if (!strikes("STAND_IN_DROPS", name)) {
            work();
        }
        if (strikes("STAND_IN_CORRUPTS", name)) {
            *target ^= 1;
        }
        return true;
    });
}

Status allocate(Address* address, std::size_t size_bytes, bool pinned) {
    auto vram_used = size_bytes;
    for (const auto& [start, allocation] : allocations) {
        vram_used += allocation.card == &context() && !allocation.pinned ? allocation.size_bytes : 0;
    }
    if (!pinned && vram_used > 2 * vram_bytes) {  // it claims less than it has, to keep the tests' buffers small
        return Status::out_of_memory;
    }
    auto* memory = ::operator new (size_bytes, std::align_val_t{4096});
    std::memset(memory, 0xa5, std::min<std::size_t>(size_bytes, 1 << 20));  // CUDA does not promise zeros
    *address = reinterpret_cast<Address>(memory);
    allocations[*address] = {&context(), pinned, size_bytes};
    return Status::success;
}

void release(Address address, bool pinned) {
    const auto found = allocations.find(address);
    require(found != allocations.end() && found->second.pinned == pinned, "only what was allocated can be freed");
    require_idle(*own(&found->second).card);
    ::operator delete (reinterpret_cast<void*>(address), std::align_val_t{4096});
    allocations.erase(found);
}

/// Carries out a call, unless it is to fail. The body may return a status of its own.
template <class Body>
Status answer(const char* call, Body body) {
    require(started, "cuInit comes first");
    if (const auto fate = fate_of(call); fate != Status::success) {
        return fate;
    }
    if constexpr (std::is_same_v<decltype(body()), Status>) {
        return body();
    } else {
        body();
        return Status::success;
    }
}

extern "C" {

Status cuInit(unsigned flags) {
    started = true;
    return answer(__func__, [&] { return flags == 0 ? Status::success : Status::invalid_value; });
}
Status cuDriverGetVersion(int* version) {
    return answer(__func__, [&] { *version = 12040; });
}
Status cuGetErrorName(Status status, const char** name) {
    *name = status == Status::unknown       ? "CUDA_ERROR_UNKNOWN"
            : status == Status::invalid_ptx ? "CUDA_ERROR_INVALID_PTX"
                                            : nullptr;
    return *name != nullptr ? Status::success : Status::invalid_value;
}

Status cuDeviceGetCount(int* count) {
    return answer(__func__, [&] { *count = static_cast<int>(gpu_addresses().size()); });
}
Status cuDeviceGet(int* device, int ordinal) {
    return answer(__func__, [&] { *device = ordinal; });
}
Status cuDeviceGetName(char* name, int room, int /*device*/) {
    return answer(__func__, [&] { std::snprintf(name, room, "Stand-in CUDA GPU"); });
}
Status cuDeviceGetPCIBusId(char* address, int room, int device) {
    return answer(__func__, [&] { std::snprintf(address, room, "%s", gpu_addresses().at(device).c_str()); });
}
Status cuDeviceGetUuid(Uuid* uuid, int device) {
    return answer(__func__, [&] { uuid->fill(static_cast<std::uint8_t>(0xc0 + device)); });
}
Status cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
    return answer(__func__, [&] { *bytes = vram_bytes; });
}
Status cuDeviceGetAttribute(int* value, Attribute attribute, int /*device*/) {
    const std::map<Attribute, int> values{{Attribute::integrated, 0},
                                          {Attribute::compute_mode, std::stoi("0" + setting("STAND_IN_COMPUTE_MODE"))},
                                          {Attribute::async_engine_count, 2},
                                          {Attribute::unified_addressing, 1},
                                          {Attribute::compute_capability_major, 9}};
    return answer(__func__, [&] { *value = values.at(attribute); });
}

Status cuDevicePrimaryCtxRetain(Card** card, int device) {
    return answer(__func__, [&] { ++(*card = &cards[device])->retained; });
}
Status cuDevicePrimaryCtxRelease_v2(int device) {
    return answer(__func__, [&] {
        auto& card = cards.at(device);
        require(card.retained > 0, "a context is released once for each time that it was retained");
        if (--card.retained == 0) {
            require_idle(card);
            current_card = &card;
            card.retained = 1;
            for (const auto& [address, allocation] : std::map(allocations)) {
                if (allocation.card == &card) {
                    const bool is_gate = allocation.size_bytes == sizeof(slotbench::shared::Gate);
                    require(is_gate || !setting("STAND_IN_FAILS").empty(), "every buffer should have been freed");
                    release(address, allocation.pinned);
                }
            }
            card = {};
        }
    });
}
Status cuCtxSetCurrent(Card* card) {
    return answer(__func__, [&] { current_card = card; });
}
Status cuDeviceCanAccessPeer(int* possible, int device, int peer) {
    return answer(__func__, [&] { *possible = device != peer && setting("STAND_IN_NO_PEERS").empty() ? 1 : 0; });
}
Status cuCtxEnablePeerAccess(Card* peer, unsigned /*flags*/) {
    return answer(__func__, [&] {
        require(peer != &context() && context().peers.insert(peer).second, "access is enabled once, to another GPU");
    });
}
Status cuCtxDisablePeerAccess(Card* peer) {
    return answer(__func__, [&] {
        require_idle(context());
        require(context().peers.erase(peer) == 1, "only access that was enabled can be disabled");
    });
}

Status cuModuleLoadDataEx(Card** module, const char* ptx, unsigned count, const JitOption* options, void** values) {
    const auto status = answer(__func__, [&] {
        (*module = &context())->ptx = ptx;
        const auto version = context().ptx.find("\n.version ");
        require(version != std::string::npos && std::stod(ptx + version + 10) <= 7.0, "CUDA 11.0 reads PTX up to 7.0");
    });
    if (status == Status::invalid_ptx && count == 2 && options[0] == JitOption::error_log_buffer) {
        std::snprintf(static_cast<char*>(values[0]), reinterpret_cast<std::size_t>(values[1]), "line 9: no good\nmore");
    }
    return status;
}
Status cuModuleGetFunction(Function** function, Card* module, const char* name) {
    return answer(__func__, [&] {
        require_idle(*module);
        require(module->ptx.find(std::string(".entry ") + name + "(") != std::string::npos, "the PTX lacks a kernel");
        *function = &module->functions.emplace_back(Function{module, name});
    });
}

Status cuMemGetInfo_v2(std::size_t* free_bytes, std::size_t* total_bytes) {
    context();
    return answer(__func__, [&] { *free_bytes = *total_bytes = vram_bytes; });
}
Status cuMemAlloc_v2(Address* address, std::size_t size_bytes) {
    return answer(__func__, [&] { return allocate(address, size_bytes, false); });
}
Status cuMemFree_v2(Address address) {
    return answer(__func__, [&] { release(address, false); });
}
Status cuMemHostAlloc(void** memory, std::size_t size_bytes, unsigned /*flags*/) {
    return answer(__func__, [&] {
        Address address = 0;
        allocate(&address, size_bytes, true);
        if (size_bytes >= 256 << 20) {
            std::fprintf(stderr, "posed: large_pinning bytes=%zu\n", size_bytes);
        }
        *memory = reinterpret_cast<void*>(address);
    });
}
Status cuMemHostGetDevicePointer_v2(Address* address, void* memory, unsigned /*flags*/) {
    return answer(__func__, [&] { *address = reinterpret_cast<Address>(memory); });
}
Status cuMemFreeHost(void* memory) {
    return answer(__func__, [&] { release(reinterpret_cast<Address>(memory), true); });
}

// These descriptors hold no memory. The Vulkan layer takes them for an import all the same.
Status cuMemGetAllocationGranularity(std::size_t* bytes, const AllocationRequest* /*request*/, int /*option*/) {
    return answer(__func__, [&] { *bytes = granule_bytes; });
}
Status cuMemCreate(std::uint64_t* pages, std::size_t bytes, const AllocationRequest* request, std::uint64_t /*flags*/) {
    std::fprintf(stderr, "posed: cuda_pages node=%d\n", request->numa_node);
    require(bytes % granule_bytes == 0, "pages come in whole granules");
    return answer(__func__, [&] { *pages = 1; });
}
Status cuMemExportToShareableHandle(int* descriptor, std::uint64_t /*pages*/, int /*as*/, std::uint64_t /*flags*/) {
    return answer(__func__, [&] { *descriptor = open("/dev/null", O_RDONLY); });
}
Status cuMemRelease(std::uint64_t /*pages*/) {
    return answer(__func__, [] {});
}

Status cuStreamCreate(Commands** stream, unsigned flags) {
    require(flags == stream_non_blocking, "a stream must not wait for the default one");
    return answer(__func__, [&] { *stream = &context().streams.emplace_back(Commands{&context()}); });
}
Status cuStreamQuery(Commands* stream) {
    return answer(__func__, [&] { return own(stream).advance() ? Status::success : Status::not_ready; });
}
Status cuEventCreate(Event** event, unsigned /*flags*/) {
    return answer(__func__, [&] { *event = &context().events.emplace_back(Event{&context()}); });
}
Status cuEventRecord(Event* event, Commands* stream) {
    return answer(__func__, [&] {
        own(event).time.reset();
        enqueue(stream, [event] { return (event->time = std::chrono::steady_clock::now()).has_value(); });
    });
}
Status cuEventElapsedTime(float* ms, Event* start, Event* end) {
    return answer(__func__, [&] {
        require(own(start).time && own(end).time, "both events must have happened");
        *ms = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
    });
}
Status cuMemcpyAsync(Address to, Address from, std::size_t bytes, Commands* stream) {
    return answer(__func__, [&] {
        require(!allocation_at(to).second.pinned || !allocation_at(from).second.pinned,
                "a copy within host memory waits for the stream, and so for its gate");
        auto* target = reach(to, bytes);
        enqueue_work(stream, "copy", target + bytes - 1,
                     [target, source = reach(from, bytes), bytes] { std::memcpy(target, source, bytes); });
    });
}
Status cuMemsetD8Async(Address to, unsigned char value, std::size_t bytes, Commands* stream) {
    return answer(__func__, [&] {
        auto* target = reach(to, bytes);
        enqueue_work(stream, "fill", target, [=] { std::memset(target, value, bytes); });
    });
}
Status cuLaunchKernel(Function* function, unsigned workgroups, unsigned rows, unsigned layers, unsigned threads,
                      unsigned height, unsigned depth, unsigned shared_bytes, Commands* stream, void** parameters,
                      void** extra) {
    require(workgroups > 0 && rows * layers * height * depth == 1 && shared_bytes == 0 && extra == nullptr,
            "the kernels count along x alone");
    const auto pointer = [&](std::size_t parameter) {
        const auto address = *static_cast<const Address*>(parameters[parameter]);
        return address != 0 ? reach(address, 4) : nullptr;
    };
    return answer(__func__, [&] {
        if (own(function).name == "wait_at_gate") {
            return enqueue(stream, [gate = reinterpret_cast<const slotbench::shared::Gate*>(pointer(0))] {
                return gate->open != 0;
            });
        }
        require(threads == slotbench::shared::workgroup_size, "a kernel needs a whole workgroup");
        const auto& kernel = cpu_kernel(function->name);
        const auto* words = static_cast<const std::uint32_t*>(parameters[0]);
        const std::vector arguments(words, words + kernel.argument_bytes / 4);
        const std::array<void*, 4> buffers{pointer(1), pointer(2), pointer(3), pointer(4)};
        enqueue_work(stream, function->name, static_cast<char*>(buffers[1]),
                     [=] { kernel.run(arguments.data(), buffers, workgroups); });
    });
}

}  // extern "C"
}  // namespace stand_in
