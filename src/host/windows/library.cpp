#include "slotbench/host/library.hpp"

#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {

void* open_library(const char* name) {
    return ::LoadLibraryExW(to_utf16(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

AnyFunction find_function(void* library, const char* name) {
    return reinterpret_cast<AnyFunction>(::GetProcAddress(static_cast<HMODULE>(library), name));
}

}  // namespace slotbench::host
