#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {

std::string to_utf8(std::wstring_view text) {
    std::string utf8(3 * text.size(), '\0');
    utf8.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), utf8.data(),
                                      static_cast<int>(utf8.size()), nullptr, nullptr));
    return utf8;
}

std::wstring to_utf16(std::string_view text) {
    std::wstring utf16(text.size(), L'\0');
    utf16.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), utf16.data(),
                                       static_cast<int>(utf16.size())));
    return utf16;
}

}  // namespace slotbench::host
