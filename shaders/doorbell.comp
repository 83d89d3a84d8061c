// Answers each ring of a bell in VRAM with a write to host memory. Vulkan does not promise that either side sees the
// other during a dispatch, so the polling is bounded. It is GLSL alone, since CUDA maps no VRAM for the CPU.

THREADS(1)
layout(binding = 0) coherent volatile restrict buffer Bell { uint bell; };
layout(binding = 1) coherent volatile restrict buffer Answer { uint answer; };
ARGUMENTS(DoorbellArguments)

// Unrolled, because older lavapipe ends a shader's loops after 65,535 turns.
#define POLL if (bell == ring) { answer = ring++; memoryBarrierBuffer(); }
#define POLL_8 POLL POLL POLL POLL POLL POLL POLL POLL

void main() {
    uint ring = args.first_ring;
    for (uint turn = 0; turn < args.poll_rounds && ring - args.first_ring < args.rings; ++turn) {
        POLL_8 POLL_8 POLL_8 POLL_8
        memoryBarrierBuffer();
    }
}
