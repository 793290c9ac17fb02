#include "common/access.h"

#include <grp.h>
#include <sys/stat.h>

int access_refused(const char *doing, const char *path, struct error *err)
{
    struct stat status;
    struct group entry, *group = NULL;
    char strings[16 * KIB];
    if (stat(path, &status) == 0)
        getgrgid_r(status.st_gid, &entry, strings, sizeof strings, &group);
    if (!group)
        return FAIL(err, -EACCES, "you may not %s; join the group that owns %s", doing, path);
    return FAIL(err, -EACCES,
                "you may not %s; join the group %s (sudo usermod -aG %s $USER), and log in again",
                doing, group->gr_name, group->gr_name);
}
