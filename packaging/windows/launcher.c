/* Starts regviz with the Python in the "runtime" directory. Built twice: regviz.exe opens no
   console, and bin\regviz.exe (CONSOLE defined) is a console application. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#ifdef CONSOLE
#define RUNTIME_PATH L"\\..\\runtime"
#else
#define RUNTIME_PATH L"\\runtime"
#endif
#define MAX_PATH_LENGTH 32768

static int report_load_error(void) {
    const wchar_t *message =
        L"regviz cannot load its \"runtime\" folder. Extract the whole zip file, or install again.\n\n"
        L"regviz không nạp được thư mục \"runtime\". Hãy giải nén toàn bộ tệp zip, hoặc cài đặt lại.\n";
#ifdef CONSOLE
    DWORD written_count;
    WriteConsoleW(GetStdHandle(STD_ERROR_HANDLE), message, wcslen(message), &written_count, NULL);
#else
    MessageBoxW(NULL, message, L"regviz", MB_ICONERROR);
#endif
    return 2;
}

int wmain(int argc, wchar_t **argv) {
    static wchar_t directory[MAX_PATH_LENGTH + 64], path[MAX_PATH_LENGTH + 64];
    if (!GetModuleFileNameW(NULL, directory, MAX_PATH_LENGTH)) return report_load_error();
    wcscpy(wcsrchr(directory, L'\\'), RUNTIME_PATH);
    if (!GetFullPathNameW(directory, MAX_PATH_LENGTH, path, NULL)) return report_load_error();

    /* This also stops Windows from searching for DLLs in the directory of an opened lecture. */
    SetDllDirectoryW(path);
    HMODULE python = LoadLibraryW(wcscat(path, L"\\" PYTHON_DLL));
    int (*py_main)(int, wchar_t **) = python ? (void *)GetProcAddress(python, "Py_Main") : NULL;
    wchar_t **python_argv = calloc(argc + 4, sizeof *python_argv);
    if (!py_main || !python_argv) return report_load_error();

    python_argv[0] = argv[0];
    python_argv[1] = L"-B";
    python_argv[2] = L"-m";
    python_argv[3] = L"windows_launch";
    for (int i = 1; i < argc; i++) python_argv[i + 3] = argv[i];
    return py_main(argc + 3, python_argv);
}
