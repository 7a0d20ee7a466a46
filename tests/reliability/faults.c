// Preloaded into a process, this makes its Nth call that changes the disk go wrong.
// Being under libc, it meets SQLite's calls as well as Python's.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

enum { OFF, KILL, FAIL, FULL, READ_ONLY };
static int mode, target, calls;

// Gives the number of calls since it was last armed.
int arm(int new_mode, int new_target) {
    int seen = calls;
    mode = new_mode, target = new_target, calls = 0;
    return seen;
}

// A full disk and a read-only one stay so. A full one can still sync, rename and delete.
static int fails(int takes_room) {
    if (mode == OFF || ++calls < target) return 0;
    if (mode == KILL) raise(SIGKILL);
    errno = mode == FAIL ? EIO : mode == FULL ? ENOSPC : EROFS;
    return mode == FAIL ? calls == target : mode == READ_ONLY || takes_room;
}

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define FAULTY(type, name, takes_room, parameters, arguments) \
    type name parameters { return fails(takes_room) ? -1 : REAL(name) arguments; }

// The write at which it goes wrong is torn: half of it is done.
#define TORN (mode != OFF && calls + 1 == target)

ssize_t write(int file, const void *data, size_t size) {
    if (file <= STDERR_FILENO) return REAL(write)(file, data, size);
    if (TORN) REAL(write)(file, data, size / 2);
    return fails(1) ? -1 : REAL(write)(file, data, size);
}

ssize_t pwrite64(int file, const void *data, size_t size, off64_t at) {
    if (TORN) REAL(pwrite64)(file, data, size / 2, at);
    return fails(1) ? -1 : REAL(pwrite64)(file, data, size, at);
}

int open64(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    mode_t permissions = flags & O_CREAT ? va_arg(more, mode_t) : 0;
    va_end(more);
    return flags & O_CREAT && fails(1) ? -1 : REAL(open64)(path, flags, permissions);
}

FAULTY(int, fsync, 0, (int file), (file))
FAULTY(int, fdatasync, 0, (int file), (file))
FAULTY(int, ftruncate64, 0, (int file, off64_t size), (file, size))
FAULTY(int, rename, 0, (const char *from, const char *to), (from, to))
FAULTY(int, unlink, 0, (const char *path), (path))
FAULTY(int, mkdir, 1, (const char *path, mode_t permissions), (path, permissions))
