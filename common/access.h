/* The message for a permission error, which tells the user which group to join. */
#pragma once

#include <grp.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/error.h"

/* Writes a message that names the group that owns `path`. `doing` completes the phrase "you may
 * not". This is inline, so that libshimmer adds no other symbols to a program. */
static inline void access_explain(const char *doing, const char *path, char *text, size_t size)
{
    struct stat status;
    struct group entry, *group = NULL;
    char strings[16 * KIB];
    if (stat(path, &status) == 0)
        getgrgid_r(status.st_gid, &entry, strings, sizeof strings, &group);
    if (group)
        snprintf(text, size,
                 "you may not %s; join the group %s (sudo usermod -aG %s $USER), and log in again",
                 doing, group->gr_name, group->gr_name);
    else
        snprintf(text, size, "you may not %s; join the group that owns %s", doing, path);
}

/* Makes that message the error, and returns -EACCES. */
int access_refused(const char *doing, const char *path, struct error *err);
