#include "slotbench/host/library.hpp"

#include <dlfcn.h>

namespace slotbench::host {

void* open_library(const char* name) {
    return ::dlopen(name, RTLD_NOW);
}

AnyFunction find_function(void* library, const char* name) {
    return reinterpret_cast<AnyFunction>(::dlsym(library, name));
}

}  // namespace slotbench::host
