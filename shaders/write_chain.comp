#version 450
#extension GL_GOOGLE_include_directive : require
#include "shared.h"

// Lays out part of a chain in memory that the CPU cannot reach, or reaches slowly.

layout(local_size_x = workgroup_size) in;
layout(binding = 0) writeonly restrict buffer Words { uint words[]; };
layout(push_constant) uniform Constants { WriteChainArguments args; };

void main() {
    uint index = WORKGROUP_INDEX * workgroup_size + gl_LocalInvocationIndex;
    if (index < args.count) {
        uint position = args.first_position + index;
        words[word_at(args.chain, position)] = word_at(args.chain, position + 1);
    }
}
