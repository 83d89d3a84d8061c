// Workgroup 0 follows a chain. The others read host memory, no line twice, until it has finished, and count what they
// read. Latency and load thus cover the same interval.

THREADS(workgroup_size)
VARIANT(vector_loads, 1)
INPUT(0, uint, words)
OUTPUT(1, ChaseReport, reports)
INPUT(2, uvec4, vectors)
POLLED(3, uint, tallies)
ARGUMENTS(LoadedArguments)

void chase(uint at) {
    uint loads = 0;
    for (; loads < args.chase.rounds * loads_per_round; ++loads) {
        at = words[at];
    }
    // The flag depends on the last load, so it cannot be raised before that has returned.
    atomicOr(tallies[tally_word(args.tally, 0, tally_stop)], at | 1);
    reports[args.chase.report] = ChaseReport(at, loads / loads_per_round + 1, 0);
}

void draw_load(uint thread) {
    uint reads = 0;
    uint errors = 0;
    bool stop = false;
    for (; reads < args.most_reads && !stop; ++reads) {
        uint at = args.first_vector + (args.start + reads * args.threads + thread) % args.vectors;
        uvec4 value = vectors[at];
        stop = tallies[tally_word(args.tally, 0, tally_stop)] != 0;
        errors += uint(value != pattern_word(4 * at, args.key) + pattern_step * uvec4(0, 1, 2, 3));
    }
    uint slot = 1 + gl_WorkGroupID.x % (tally_slots - 1);  // away from the line that is being polled
    atomicAdd(tallies[tally_word(args.tally, slot, tally_reads)], reads);
    if (errors != 0) {
        atomicAdd(tallies[tally_word(args.tally, slot, tally_errors)], errors);
    }
    if (!stop) {
        atomicAdd(tallies[tally_word(args.tally, slot, tally_ran_dry)], 1);
    }
}

void main() {
    // As in chase.comp, and for the same reason outside the test.
    uint at = args.chase.start_word + (vector_loads != 0 ? gl_LocalInvocationIndex * args.chase.zero : 0);
    if (gl_GlobalInvocationID.x == args.chase.zero) {
        chase(at);
    } else if (gl_WorkGroupID.x != 0 && gl_GlobalInvocationID.x - workgroup_size < args.threads) {
        draw_load(gl_GlobalInvocationID.x - workgroup_size);
    }
}
