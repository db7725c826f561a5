#include "os/project_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SOCKET_FLAGS = SOCK_CLOEXEC | SOCK_NONBLOCK };

bool project_lock_open(ProjectLock *lock, const char *folder, Error *error) {
  struct stat status;
  *lock = (ProjectLock){open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), {.sun_family = AF_UNIX}};
  if (lock->folder < 0 || fstat(lock->folder, &status) != 0)
    return error_set(error, ERROR_IO, "Can't open the project \"%s\": %s.", folder,
                     strerror(errno));
  snprintf(lock->address.sun_path + 1, sizeof lock->address.sun_path - 1, "diorama-%u-%jx-%jx",
           (unsigned)geteuid(), (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
  return true;
}

void project_lock_close(ProjectLock *lock) {
  if (lock->folder >= 0) close(lock->folder);
}

/* Where the file system has no locks, only one process can have the socket's name all the same. */
bool project_lock_acquire(const ProjectLock *lock) {
  return flock(lock->folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void project_lock_release(const ProjectLock *lock) { flock(lock->folder, LOCK_UN); }

static int kept_if(bool is_good, int fd) {
  if (!is_good && fd >= 0) close(fd);
  return is_good ? fd : -1;
}

static bool is_same_user(int fd) {
  struct ucred peer;
  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
         peer.uid == geteuid();
}

int project_lock_listen(const ProjectLock *lock) {
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0);
  const struct sockaddr *address = (const struct sockaddr *)&lock->address;
  return kept_if(bind(fd, address, sizeof lock->address) == 0 && listen(fd, SOMAXCONN) == 0, fd);
}

int project_lock_accept(int listener) {
  int fd = accept4(listener, NULL, NULL, SOCKET_FLAGS);
  return kept_if(is_same_user(fd), fd);
}

int project_lock_connect(const ProjectLock *lock) {
  int fd = socket(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0);
  const struct sockaddr *address = (const struct sockaddr *)&lock->address;
  return kept_if(connect(fd, address, sizeof lock->address) == 0 && is_same_user(fd), fd);
}
