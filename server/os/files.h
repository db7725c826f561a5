/* File operations that POSIX leaves out, or that each system spells in its own way. */
#pragma once

#include <dirent.h>
#include <sys/stat.h>
#include <time.h>

#include "base/memory.h"

/* When the file's bytes last changed, and when anything about it did. */
struct timespec file_modified_time(const struct stat *status);
struct timespec file_changed_time(const struct stat *status);

/* The path that an open file or folder has at present, even if it was moved since it was opened.
 * False where the system can't tell. */
bool file_current_path(int descriptor, char *path, size_t size);

/* Whether a folder's entry is known to be a regular file, without the cost of a `stat`. */
bool file_entry_is_regular(const struct dirent *entry);

/* Writes all the bytes to a descriptor that blocks, through short writes and signals. Sets errno.
 */
bool file_write_all(int descriptor, const char *bytes, size_t length);
