#pragma once

namespace slotbench::host {

/// Opens a driver's shared library by its file name, or gives null. It stays open, since drivers start threads.
/// Windows looks only in its system folder.
void* open_library(const char* name);

/// The one function type that compilers let stand for any other.
using AnyFunction = void (*)();
AnyFunction find_function(void* library, const char* name);

/// Sets one entry of a typed table of functions. It is null, and the answer false, where the library lacks it.
template <class Function>
bool resolve(void* library, const char* name, Function*& entry) {
    entry = library != nullptr ? reinterpret_cast<Function*>(find_function(library, name)) : nullptr;
    return entry != nullptr;
}

}  // namespace slotbench::host
