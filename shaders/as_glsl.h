// Each NAME.comp holds one kernel, in the part of GLSL that is also C++. Where the two differ, in the declarations, it
// uses the macros below. The build puts this file in front of it for Vulkan; as_cpp.h serves CUDA and the CPU.
#include "shared.h"

// clang-format off
#define THREADS(count) layout(local_size_x = count) in;
#define VARIANT(name, usual) layout(constant_id = 0) const uint name = usual;
#define ARGUMENTS(type) layout(push_constant) uniform Constants { type args; };
#define WORKGROUP_VARIABLE(type, name) shared type name;

// The buffers of a dispatch, by their place in its list. Loads go through every cache, but for those of a POLLED
// buffer, which pass the first.
#define BUFFER(place, type, name) layout(binding = place) restrict buffer Buffer##place { type name[]; };
#define INPUT(place, type, name) layout(binding = place) readonly restrict buffer Buffer##place { type name[]; };
#define OUTPUT(place, type, name) layout(binding = place) writeonly restrict buffer Buffer##place { type name[]; };
#define POLLED(place, type, name) layout(binding = place) coherent volatile restrict buffer Buffer##place { type name[]; };
// clang-format on

// Large dispatches come in rows.
#define WORKGROUP_INDEX (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
