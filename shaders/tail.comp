// Reads the clock after every load of a chase. Each reading ends one interval and begins the next, so no time goes
// uncounted however the compiler orders the loop. Variant 0 leaves out the load, and shows what the rest costs.

THREADS(workgroup_size)
VARIANT(with_loads, 1)
INPUT(0, uint, words)
OUTPUT(1, ChaseReport, reports)
OUTPUT(2, uint, readings)
ARGUMENTS(TailArguments)

// Stores to a buffer during the chase would share the link with it.
WORKGROUP_VARIABLE(uint[most_clock_readings], kept)

void main() {
    if (gl_WorkGroupID.x != args.chase.workgroup) {
        return;
    }
    uint count = args.chase.rounds * loads_per_round;
    // As in chase.comp. Inside the test, a compiler could put the uniform zero in the place of the thread's index.
    uint at = args.chase.start_word + gl_LocalInvocationIndex * args.chase.zero;
    if (gl_LocalInvocationIndex == args.chase.zero) {
        uint loads = 0;
        kept[0] = clock2x32ARB().x;
        while (loads < count) {
            at = with_loads != 0 ? words[at] : at + args.chase.zero;
            if (at == 0xffffffffU) {  // never true, but the clock cannot be read until that is known
                break;
            }
            kept[++loads] = clock2x32ARB().x;
        }
        reports[args.chase.report] = ChaseReport(at, loads / loads_per_round + 1, 0);
    }
    barrier();
    for (uint index = gl_LocalInvocationIndex; index <= count; index += workgroup_size) {
        readings[args.first_reading + index] = kept[index];
    }
}
