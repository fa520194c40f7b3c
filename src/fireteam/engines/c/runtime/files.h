/* Reading and replacing whole files. A path is UTF-8 on every system.
 *
 * The few system calls are declared here, since <windows.h> and <unistd.h> would take names that
 * games use, such as Rectangle and pause. */

#include "support.h"

#ifdef _WIN32

#ifdef __cplusplus
#define FIRETEAM__WINDOWS(type) extern "C" __declspec(dllimport) type __stdcall
#else
#define FIRETEAM__WINDOWS(type) __declspec(dllimport) type __stdcall
#endif
FIRETEAM__WINDOWS(int)
MultiByteToWideChar(unsigned int, unsigned long, const char *, int, wchar_t *, int);
FIRETEAM__WINDOWS(int) MoveFileExW(const wchar_t *, const wchar_t *, unsigned long);
FIRETEAM__WINDOWS(unsigned long) GetLastError(void);

static inline bool fireteam__fail_by_errno(fireteam_error *error) {
    char text[100];
    strerror_s(text, sizeof text, errno);
    return fireteam__fail(error, "%s", text);
}

/* The path in UTF-16, to be freed. One that is not UTF-8 is in the system's code page, as those
 * from argv and getenv are. */
static inline wchar_t *fireteam__wide(const char *path) {
    const unsigned int utf8 = 65001, system_code_page = 0, refuse_invalid = 8;
    int room = (int)strlen(path) + 1;
    wchar_t *wide = FIRETEAM__NEW(wchar_t, room);
    if (!MultiByteToWideChar(utf8, refuse_invalid, path, -1, wide, room))
        MultiByteToWideChar(system_code_page, 0, path, -1, wide, room);
    return wide;
}

static inline FILE *fireteam__open(const char *path, bool to_write) {
    const int share_with_all = 0x40;
    wchar_t *wide = fireteam__wide(path);
    /* With "c", fflush waits for the disk. */
    FILE *file = _wfsopen(wide, to_write ? L"wbc" : L"rb", share_with_all);
    free(wide);
    return file;
}

static inline bool fireteam__flush_to_disk(FILE *file) { return fflush(file) == 0; }

static inline void fireteam__delete(const char *path) {
    wchar_t *wide = fireteam__wide(path);
    _wremove(wide);
    free(wide);
}

/* Here, rename cannot replace a file. */
static inline bool fireteam__replace(const char *from, const char *to, fireteam_error *error) {
    const unsigned long replace_existing = 1, write_through = 8;
    const unsigned long access_denied = 5, sharing_violation = 32;
    wchar_t *wide_from = fireteam__wide(from), *wide_to = fireteam__wide(to);
    bool moved = MoveFileExW(wide_from, wide_to, replace_existing | write_through) != 0;
    unsigned long cause = GetLastError();
    free(wide_from);
    free(wide_to);
    if (moved) return true;
    if (cause == access_denied || cause == sharing_violation)
        return fireteam__fail(error, "another program has the file open, or it is read-only");
    return fireteam__fail(error, "the file could not be replaced (Windows error %lu)", cause);
}

#else

static inline bool fireteam__fail_by_errno(fireteam_error *error) {
    return fireteam__fail(error, "%s", strerror(errno));
}

static inline FILE *fireteam__open(const char *path, bool to_write) {
    return fopen(path, to_write ? "wb" : "rb");
}

#if defined(__GNUC__) && (defined(__linux__) || defined(__APPLE__))
#define FIRETEAM__QUOTED(text) #text
#define FIRETEAM__SYMBOL(prefix, name) __asm__(FIRETEAM__QUOTED(prefix) name)
int fireteam__fileno(FILE *) FIRETEAM__SYMBOL(__USER_LABEL_PREFIX__, "fileno");
int fireteam__fsync(int) FIRETEAM__SYMBOL(__USER_LABEL_PREFIX__, "fsync");

/* EINVAL means that this file system has no fsync. */
static inline bool fireteam__flush_to_disk(FILE *file) {
    return fflush(file) == 0 && (fireteam__fsync(fireteam__fileno(file)) == 0 || errno == EINVAL);
}
#else
static inline bool fireteam__flush_to_disk(FILE *file) { return fflush(file) == 0; }
#endif

static inline void fireteam__delete(const char *path) { remove(path); }

static inline bool fireteam__replace(const char *from, const char *to, fireteam_error *error) {
    return rename(from, to) == 0 || fireteam__fail_by_errno(error);
}

#endif

#define FIRETEAM__MAX_FILE_BYTES 20000000

/* A file's whole text, to be freed. */
static inline char *fireteam__read_file(const char *path, fireteam_error *error) {
    FILE *file = fireteam__open(path, false);
    if (!file) {
        fireteam__fail_by_errno(error);
        return NULL;
    }
    fireteam__buffer buffer = {NULL, 0, 0};
    char chunk[4096];
    size_t count;
    do {
        count = fread(chunk, 1, sizeof chunk, file);
        fireteam__append_bytes(&buffer, chunk, count);
    } while (count && buffer.length <= FIRETEAM__MAX_FILE_BYTES);
    bool sound = true;
    if (ferror(file)) sound = fireteam__fail_by_errno(error);
    else if (count) sound = fireteam__fail(error, "the file is over the limit of 20 MB");
    else if (strlen(buffer.text) < buffer.length)
        sound = fireteam__fail(error, "this is not UTF-8 text");
    fclose(file);
    if (sound) return buffer.text;
    free(buffer.text);
    return NULL;
}

/* Writes beside the file, and replaces it in one step once all the text is on the disk. After a
 * failure or a crash, the file is therefore as it was. */
static inline bool fireteam__write_file(const char *path, const char *text, fireteam_error *error) {
    fireteam__buffer partial = {NULL, 0, 0};
    fireteam__append(&partial, path);
    fireteam__append(&partial, ".partial");
    FILE *file = fireteam__open(partial.text, true);
    bool written = (file && fputs(text, file) >= 0 && fireteam__flush_to_disk(file)) ||
                   fireteam__fail_by_errno(error);
    if (file && fclose(file) != 0 && written) written = fireteam__fail_by_errno(error);
    written = written && fireteam__replace(partial.text, path, error);
    if (!written) fireteam__delete(partial.text);
    free(partial.text);
    return written || fireteam__fail_at(error, path);
}
