#version 450
#extension GL_GOOGLE_include_directive : require
#include "shared.h"

// Copies one message. Each thread has four loads in flight before it stores.

layout(local_size_x = workgroup_size) in;
layout(binding = 0) readonly restrict buffer Source { uvec4 source[]; };
layout(binding = 1) writeonly restrict buffer Destination { uvec4 destination[]; };
layout(push_constant) uniform Constants { CopyArguments args; };

void main() {
    uint index = WORKGROUP_INDEX * copy_vectors_per_workgroup + gl_LocalInvocationIndex;
    if (index + 3 * workgroup_size < args.count) {
        uvec4 at = args.first_vector + index + workgroup_size * uvec4(0, 1, 2, 3);
        uvec4 a = source[at.x];
        uvec4 b = source[at.y];
        uvec4 c = source[at.z];
        uvec4 d = source[at.w];
        destination[at.x] = a;
        destination[at.y] = b;
        destination[at.z] = c;
        destination[at.w] = d;
    } else {
        for (; index < args.count; index += workgroup_size) {
            destination[args.first_vector + index] = source[args.first_vector + index];
        }
    }
}
