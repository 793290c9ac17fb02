#include "common/rule_search.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/names.h"
#include "common/socket.h"

bool rule_name_is_valid(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)name[i]) && name[i] != '_' && name[i] != '-' && name[i] != '+')
            return false;
    return length >= 1 && length <= RULE_FILE_NAME_MAX;
}

static bool find_file(const char *name, int length, const char *beside, char path[PATH_MAX])
{
    const char *slash = beside ? strrchr(beside, '/') : NULL, *home = environment_or("HOME", "");
    const struct {
        const char *start; /* NULL leaves the folder out */
        int length;
        const char *rest;
    } folders[] = { { beside, slash ? (int)(slash + 1 - beside) : 0, "" },
                    { *home ? home : NULL, PATH_MAX, "/.golly/Rules/" },
                    { "", 0, "/usr/local/share/golly/Rules/" },
                    { "", 0, "/usr/share/golly/Rules/" } };
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct stat status;
        if (folders[i].start &&
            snprintf(path, PATH_MAX, "%.*s%s%.*s.rule", folders[i].length, folders[i].start,
                     folders[i].rest, length, name) < PATH_MAX &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return true;
    }
    return false;
}

/* As in Golly, Foo-1.rule takes its colours from Foo-shared.rule if it has none. Only the first
 * section of each kind counts, so the whole of that file can follow. */
static int append_shared(struct bytes *content, const char *name, int length, const char *beside,
                         struct error *err)
{
    char shared[RULE_FILE_NAME_MAX + sizeof "shared"], path[PATH_MAX];
    const char *hyphen = memrchr(name, '-', (size_t)length);
    if (!hyphen || memmem(content->data, content->size, "\n@COLORS", strlen("\n@COLORS")))
        return 0;
    length = snprintf(shared, sizeof shared, "%.*sshared", (int)(hyphen + 1 - name), name);
    if (!find_file(shared, length, beside, path))
        return 0;
    return bytes_append(content, "\n", 1) < 0 ? FAIL_MEMORY(err)
                                              : bytes_read_file(content, path, FILE_MAX_BYTES, err);
}

int rule_search(const char *refusal, const char *beside, struct bytes *packed, char path[PATH_MAX],
                struct error *err)
{
    const char *name = strstr(refusal, RULE_UNKNOWN_BEFORE);
    if (!name || !strstr(name, RULE_UNKNOWN_AFTER))
        return 0;
    name += strlen(RULE_UNKNOWN_BEFORE);
    int length = (int)strcspn(name, ":\"");
    if (!rule_name_is_valid(name, (size_t)length) || !find_file(name, length, beside, path))
        return 0;

    struct bytes content = { 0 };
    int r = bytes_read_file(&content, path, FILE_MAX_BYTES, err);
    if (r == 0 && content.size > 0)
        r = append_shared(&content, name, length, beside, err);
    if (r == 0 && (bytes_append(packed, BASE64_PREFIX, strlen(BASE64_PREFIX)) < 0 ||
                   bytes_append_base64(packed, content.data, content.size) < 0))
        r = FAIL_MEMORY(err);
    bytes_finish(&content);
    return r < 0 ? r : 1;
}
