// The kernels as C++. Each becomes a class, of which one object is one thread; as_glsl.h explains the macros.
// The includer has defined the rest of GLSL in this namespace: barrier, atomicAdd, atomicOr, shader_clock and
// workgroup_variable. kernels.cu does so for CUDA, and the tests' stand-in driver for the CPU.
#pragma once

#include "shared.h"

namespace slotbench::kernels {

using namespace shared;

/// Aligned, so that it is moved by one load or store.
struct alignas(16) uvec4 {
    uint x, y, z, w;

    uvec4(uint each) : x(each), y(each), z(each), w(each) {}
    uvec4(uint a, uint b, uint c, uint d) : x(a), y(b), z(c), w(d) {}
    // Word by word, which clang joins into one 16-byte move. It would split the default copy in two.
    uvec4(const uvec4& other) : uvec4(other.x, other.y, other.z, other.w) {}
    uvec4& operator=(uvec4 other) {
        x = other.x, y = other.y, z = other.z, w = other.w;
        return *this;
    }
    void operator+=(uvec4 other) { *this = *this + other; }
    friend uvec4 operator+(uvec4 a, uvec4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
    friend uvec4 operator*(uvec4 a, uvec4 b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
    /// Without short cuts, which would let the compiler split the load.
    friend bool operator!=(uvec4 a, uvec4 b) { return ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.w ^ b.w)) != 0; }
};

struct OnlyX {
    uint x;
};

inline uint min(uint a, uint b) {
    return a < b ? a : b;
}

inline OnlyX clock2x32ARB() {
    return {shader_clock()};
}

struct Thread {
    const void* arguments;
    void* buffers[4];
    uint variant;
    OnlyX gl_WorkGroupID;
    uint gl_LocalInvocationIndex;
    OnlyX gl_GlobalInvocationID{gl_WorkGroupID.x * workgroup_size + gl_LocalInvocationIndex};
};

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types and names
#define THREADS(count) static_assert(count == workgroup_size);
#define VARIANT(name, usual) const uint name = variant;
#define ARGUMENTS(type)     \
    using Arguments = type; \
    const type& args = *static_cast<const type*>(arguments);
#define WORKGROUP_VARIABLE(type, name) decltype(workgroup_variable<type>()) name = workgroup_variable<type, __LINE__>();
#define BUFFER(place, type, name) type* const name = static_cast<type*>(buffers[place]);
#define INPUT(place, type, name) BUFFER(place, const type, name)
#define OUTPUT(place, type, name) BUFFER(place, type, name)
#define POLLED(place, type, name) BUFFER(place, volatile type, name)
#define WORKGROUP_INDEX gl_WorkGroupID.x
#define ChaseReport(...) (ChaseReport{__VA_ARGS__})
// NOLINTEND(bugprone-macro-parentheses)

struct Chase : Thread {
#include "chase.comp"
};
struct Copy : Thread {
#include "copy.comp"
};
struct Loaded : Thread {
#include "loaded.comp"
};
struct Pattern : Thread {
#include "pattern.comp"
};
struct Read : Thread {
#include "read.comp"
};
struct Tail : Thread {
#include "tail.comp"
};
struct WriteChain : Thread {
#include "write_chain.comp"
};

#undef ChaseReport

}  // namespace slotbench::kernels
