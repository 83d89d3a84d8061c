// Lays out part of a chain in memory that the CPU cannot reach, or reaches slowly.

THREADS(workgroup_size)
OUTPUT(0, uint, words)
ARGUMENTS(WriteChainArguments)

void main() {
    uint index = WORKGROUP_INDEX * workgroup_size + gl_LocalInvocationIndex;
    if (index < args.count) {
        uint position = args.first_position + index;
        words[word_at(args.chain, position)] = word_at(args.chain, position + 1);
    }
}
