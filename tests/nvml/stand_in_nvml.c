// Answers as a busy GPU would. It shares no declaration with slotbench, and like an old driver it lacks a call: MIG's.
#include "stand_in_nvml.h"

#include <string.h>

enum { invalid_argument = 2, not_found = 6, insufficient_size = 7 };

struct Process {
    unsigned pid;
    unsigned long long bytes;
    unsigned instances[2];
};

struct Field {
    unsigned id, scope;
    long long times[2];
    int type, status;
    unsigned long long value;
};

static struct PosedNvml posed;

struct PosedNvml* posed_nvml(void) {
    return &posed;
}

static int answer(const void* device, unsigned* place, unsigned value) {
    *place = value;
    return device == &posed ? posed.status : invalid_argument;
}

static int answer_text(char* place, unsigned room, const char* text) {
    for (unsigned at = 0; at < room; ++at) {
        place[at] = text[at];
        if (text[at] == 0) {
            return posed.status;
        }
    }
    return insufficient_size;
}

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** device) {
    *device = &posed;
    return strcmp(address, "0000:fe:00.0") == 0 ? 0 : not_found;
}

int nvmlDeviceGetUUID(void* device, char* uuid, unsigned room) {
    return device == &posed ? answer_text(uuid, room, "GPU-01234567-89ab-cdef-0123-456789abcdef") : invalid_argument;
}

int nvmlDeviceGetUtilizationRates(void* device, unsigned* rates) {
    rates[1] = 12;
    return answer(device, rates, 99);
}

int nvmlDeviceGetComputeRunningProcesses_v2(void* device, unsigned* count, struct Process* processes) {
    if (*count < 2) {
        return insufficient_size;
    }
    processes[0] = (struct Process){.pid = posed.own_pid};
    processes[1] = (struct Process){.pid = 4200001};
    return answer(device, count, 2);
}

int nvmlDeviceGetGraphicsRunningProcesses_v2(void* device, unsigned* count, struct Process* processes) {
    if (*count < 2) {
        return insufficient_size;
    }
    processes[0] = (struct Process){.pid = 4200001};
    processes[1] = (struct Process){.pid = 4200002};
    return answer(device, count, 2);
}

int nvmlSystemGetProcessName(unsigned pid, char* name, unsigned room) {
    return answer_text(name, room, pid == 4200001 ? "/usr/bin/python3" : "/opt/bro\x1bwser --key=/secret");
}

int nvmlDeviceGetClockInfo(void* device, int clock, unsigned* mhz) {
    return answer(device, mhz, clock == 0 ? 210 : clock == 2 ? 405 : 1);
}

int nvmlDeviceGetMaxClockInfo(void* device, int clock, unsigned* mhz) {
    return answer(device, mhz, clock == 0 ? 1980 : clock == 2 ? 2619 : 1);
}

int nvmlDeviceGetPcieThroughput(void* device, int received, unsigned* kib_per_s) {
    return answer(device, kib_per_s, received ? 50000000 : 400);
}

int nvmlDeviceGetPcieReplayCounter(void* device, unsigned* replays) {
    return answer(device, replays, 17);
}

int nvmlDeviceGetFieldValues(void* device, int count, struct Field* fields) {
    for (struct Field* field = fields; field < fields + count; ++field) {
        // A 32-bit count leaves the rest of the union as it was.
        const unsigned long long narrow = 0xdeadULL << 32 | (field->id == 179 ? 2 : field->id == 180 ? 1 : 999);
        field->type = field->id == 173 ? 3 : 1;
        field->value = field->id == 173 ? 5000000000 : narrow;
        field->status = posed.field_status;
    }
    return device == &posed ? posed.status : invalid_argument;
}
