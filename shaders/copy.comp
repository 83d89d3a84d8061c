// Copies one message. Each thread has four loads in flight before it stores.

THREADS(workgroup_size)
INPUT(0, uvec4, source)
OUTPUT(1, uvec4, destination)
ARGUMENTS(CopyArguments)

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
