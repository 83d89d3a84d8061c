#include <sys/random.h>

#include <cstdint>
#include <cstdlib>

// A static libstdc++ refers to arc4random for std::random_device. glibc has it only since 2.36, so that one symbol
// would keep the program from starting on Ubuntu 22.04. The linker is told to use this in its place.
extern "C" std::uint32_t slotbench_arc4random() __asm__("__wrap_arc4random");

extern "C" std::uint32_t slotbench_arc4random() {
    std::uint32_t value = 0;
    if (::getrandom(&value, sizeof value, 0) != sizeof value) {
        std::abort();  // as glibc's does: there is no way to report it
    }
    return value;
}
