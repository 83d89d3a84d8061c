// Writes the test pattern, or counts the words that differ from it.

THREADS(workgroup_size)
VARIANT(task, 0)
BUFFER(0, uint, words)
BUFFER(1, uint, tallies)
ARGUMENTS(PatternArguments)

void main() {
    uint first = WORKGROUP_INDEX * pattern_words_per_workgroup;
    uint end = min(args.count, first + pattern_words_per_workgroup);
    uint errors = 0;
    for (uint index = first + gl_LocalInvocationIndex; index < end; index += workgroup_size) {
        uint word = args.first_word + index * args.step_words;
        if (task == pattern_fills) {
            words[word] = pattern_word(word, args.key);
        } else {
            errors += uint(words[word] != pattern_word(word, args.key));
        }
    }
    if (errors != 0) {
        atomicAdd(tallies[tally_word(0, WORKGROUP_INDEX, tally_errors)], errors);
    }
    if (gl_LocalInvocationIndex == 0 && first < args.count) {
        atomicAdd(tallies[tally_word(0, WORKGROUP_INDEX, tally_workgroups)], 1);
    }
}
