// Stands in for libcuda.so.1. Its descriptors hold no memory; the layer takes them for an import all the same.
// POSED_CUDA_FAILS names the call that fails.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int outcome(const char* call) {
    const char* failing = getenv("POSED_CUDA_FAILS");
    return failing != NULL && strcmp(failing, call) == 0 ? 999 : 0;
}

int cuInit(void) {
    return outcome(__func__);
}

int cuMemGetAllocationGranularity(size_t* bytes) {
    *bytes = 2 << 20;
    return outcome(__func__);
}

int cuMemCreate(size_t* allocation, size_t bytes, const int* request) {
    fprintf(stderr, "posed: cuda_pages node=%d\n", request[3]);
    *allocation = bytes;
    return bytes % (2 << 20) != 0 ? 1 : outcome(__func__);
}

int cuMemExportToShareableHandle(int* descriptor) {
    if (outcome(__func__) == 0) {
        *descriptor = open("/dev/null", O_RDONLY);
    }
    return outcome(__func__);
}

int cuMemRelease(void) {
    return 0;
}
