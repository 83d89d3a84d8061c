// Reads a buffer as fast as it can. Each workgroup starts where the one before it ends, so a line comes round again
// only after all the rest of the buffer: none can feed on what another has just fetched.

THREADS(workgroup_size)
INPUT(0, uvec4, vectors)
BUFFER(1, uint, tallies)
ARGUMENTS(ReadArguments)

const uint lanes = workgroup_size / tiles_per_step;

void main() {
    uint workgroup = WORKGROUP_INDEX;
    if (workgroup >= args.workgroups) {
        return;
    }
    uint tile = args.first_tile + workgroup * args.tiles_between_workgroups + gl_LocalInvocationIndex / lanes;
    // Each lap is turned a little, or a core that gets every nth workgroup could keep meeting the same tiles.
    tile += tile / args.tiles * tiles_per_step;
    uint at = tile % args.tiles * tile_vectors + gl_LocalInvocationIndex % lanes;
    uint end = args.tiles * tile_vectors;
    uint advance = tiles_per_step % args.tiles * tile_vectors;

    // Little arithmetic for each load, or it and not the cache would set the pace.
    uvec4 sum = uvec4(0);
    uint sum_of_places = 0;
    for (uint step = 0; step < args.steps; ++step) {
        sum += vectors[at] + vectors[at + lanes] + vectors[at + 2 * lanes] + vectors[at + 3 * lanes];
        sum_of_places += at;
        at += advance;
        at = min(at, at - end);
    }

    // The pattern is linear, so the sum of the words follows from the sum of their places.
    uint sum_of_indices = 64 * sum_of_places + args.steps * (96 * lanes + 24);
    if (sum.x + sum.y + sum.z + sum.w != pattern_word(sum_of_indices, 16 * args.steps * args.key)) {
        atomicAdd(tallies[tally_word(args.tally, workgroup, tally_errors)], 1);
    }
    if (gl_LocalInvocationIndex == 0) {
        atomicAdd(tallies[tally_word(args.tally, workgroup, tally_workgroups)], 1);
    }
}
