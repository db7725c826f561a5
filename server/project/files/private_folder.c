#include "project/files/private_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_LIMIT = 4096 };

typedef struct {
  char text[PATH_MAX + 64];
} Path;

static Path path_of(const Folder *project, const char *name) {
  Path path;
  snprintf(path.text, sizeof path.text, "%s/" PRIVATE_FOLDER "/%s", folder_path(project).chars,
           name);
  return path;
}

static bool write_whole(const Folder *project, const char *name, const char *text, bool replaces,
                        Error *error) {
  Path path = path_of(project, name), temporary = path_of(project, ".writing-XXXXXX");
  int file = mkstemp(temporary.text);
  bool ok = file >= 0 && dprintf(file, "%s", text) >= 0;
  /* Not every file system has links. */
  if (ok && (replaces || (link(temporary.text, path.text) != 0 && errno != EEXIST)))
    ok = rename(temporary.text, path.text) == 0;
  if (!ok) error_fill(error, ERROR_IO, "Can't write %s: %s.", path.text, strerror(errno));
  if (file < 0) return false;
  close(file);
  unlink(temporary.text);
  return ok;
}

bool private_folder_make(const Folder *project, Error *error) {
  Path folder = path_of(project, "");
  if (mkdir(folder.text, 0700) != 0 && errno != EEXIST)
    return error_set(error, ERROR_IO, "Can't make %s: %s.", folder.text, strerror(errno));
  return access(path_of(project, ".gitignore").text, F_OK) == 0 ||
         write_whole(project, ".gitignore", "*\n", true, error);
}

bool private_file_read(const Folder *project, const char *name, Buffer *text) {
  int file = open(path_of(project, name).text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return false;
  ssize_t count = read(file, buffer_reserve(text, READ_LIMIT), READ_LIMIT);
  close(file);
  text->length += (size_t)MAX(count, 0);
  return count >= 0;
}

bool private_file_write(const Folder *project, const char *name, const char *text, bool replaces,
                        Error *error) {
  return private_folder_make(project, error) && write_whole(project, name, text, replaces, error);
}

void private_file_remove(const Folder *project, const char *name) {
  unlink(path_of(project, name).text);
}
