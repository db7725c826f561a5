/* A project's .diorama folder, which no tool can reach: the journal, the token, the last port
 * and server.json. */
#pragma once

#include "project/files/folder.h"

/* Makes the folder where it is missing, with a .gitignore that keeps all of it out of git. */
bool private_folder_make(const Folder *project, Error *error);

/* Appends at most 4 KiB of a file in it. False where there is none to read. */
bool private_file_read(const Folder *project, const char *name, Buffer *text);

/* Writes a file that only its owner can read, whole or not at all. Unless it `replaces`, one that
 * is there already stays as it is. */
bool private_file_write(const Folder *project, const char *name, const char *text, bool replaces,
                        Error *error);

void private_file_remove(const Folder *project, const char *name);
