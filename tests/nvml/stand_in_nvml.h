#pragma once

/// What the stand-in says of its one GPU, at 0000:fe:00.0.
struct PosedNvml {
    int status;  ///< of every call about the GPU; 0 is success
    int field_status;
    unsigned own_pid;
};

#ifdef __cplusplus
extern "C" {
#endif
struct PosedNvml* posed_nvml(void);  // NOLINT(modernize-redundant-void-arg)
#ifdef __cplusplus
}
#endif
