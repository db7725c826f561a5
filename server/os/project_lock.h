/* How servers on one project find each other, with nothing written to its folder and nothing left
 * behind by a kill: the lock is on the folder itself, and the socket is in Linux's abstract
 * namespace, named for the folder's inode. Only processes of one user talk to each other. */
#pragma once

#include <sys/un.h>

#include "base/error.h"

typedef struct {
  int folder;
  struct sockaddr_un address;
} ProjectLock;

bool project_lock_open(ProjectLock *lock, const char *folder, Error *error);
void project_lock_close(ProjectLock *lock); /* gives up the lock too */

bool project_lock_acquire(const ProjectLock *lock);
void project_lock_release(const ProjectLock *lock);

/* Each returns a socket that never blocks, or -1. */
int project_lock_listen(const ProjectLock *lock);
int project_lock_accept(int listener);
int project_lock_connect(const ProjectLock *lock);
