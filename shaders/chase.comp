// One thread follows a chain, after its workgroup has done any warming. The warming is in the same dispatch and on
// the same core, because caches may be emptied between dispatches.

THREADS(workgroup_size)
VARIANT(vector_loads, 1)
INPUT(0, uint, words)
OUTPUT(1, ChaseReport, reports)
ARGUMENTS(ChaseArguments)

WORKGROUP_VARIABLE(uint, warming_sum)

// In the chain's own order, so that the caches hold what they would after a real lap, and the chase starts at the
// oldest line.
uint load_whole_lap() {
    uint sum = 0;
    uint step = gl_LocalInvocationIndex;
    for (; step + 3 * workgroup_size < args.chain.count; step += 4 * workgroup_size) {
        uint position = args.start_position + step;
        uvec4 at = uvec4(word_at(args.chain, position), word_at(args.chain, position + workgroup_size),
                         word_at(args.chain, position + 2 * workgroup_size),
                         word_at(args.chain, position + 3 * workgroup_size));
        sum += words[at.x] + words[at.y] + words[at.z] + words[at.w];
    }
    for (; step < args.chain.count; step += workgroup_size) {
        sum += words[word_at(args.chain, args.start_position + step)];
    }
    return sum;
}

// The spare slot of each page: this loads the page's translation and none of the chain's lines.
uint load_spare_slots() {
    uint sum = 0;
    for (uint page = gl_LocalInvocationIndex; page * args.chain.per_page < args.chain.count; page += workgroup_size) {
        sum += words[word_of_element(args.chain, page * args.chain.per_page) - args.chain.stride_words];
    }
    return sum;
}

#define LOAD_4 at = words[at]; at = words[at]; at = words[at]; at = words[at];

void main() {
    if (gl_WorkGroupID.x != args.workgroup) {
        return;
    }
    if (gl_LocalInvocationIndex == 0) {
        warming_sum = 0;
    }
    barrier();
    if (args.warming == warm_whole_lap) {
        atomicAdd(warming_sum, load_whole_lap());
    } else if (args.warming == warm_page_tables) {
        atomicAdd(warming_sum, load_spare_slots());
    }
    barrier();

    // AMD compiles a uniform address to scalar loads. With the hidden zero it cannot know that this one is uniform,
    // nor, from the test below, that only thread 0 is left.
    uint at = args.start_word + (vector_loads != 0 ? gl_LocalInvocationIndex * args.zero : 0);
    if (gl_LocalInvocationIndex == args.zero) {
        uint rounds = 0;
        for (; rounds < args.rounds; ++rounds) {
            LOAD_4 LOAD_4 LOAD_4 LOAD_4
        }
        reports[args.report] = ChaseReport(at, rounds + 1, warming_sum);
    }
}
