// Preloaded, this keeps drivers and layers from being unloaded. LeakSanitizer would take whatever their globals still
// held for a leak, and could not say whose it was.
int dlclose(void* library) {
    (void)library;
    return 0;
}
