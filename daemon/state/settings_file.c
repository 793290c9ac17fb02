#include "daemon/state/settings_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "common/names.h"
#include "common/text.h"
#include "daemon/base/log.h"

#define MAGIC "shimmer-settings "
#define FIRST_LINE MAGIC "%d %08lx\n" /* the version, and the checksum of all that follows */

enum { FORMAT_VERSION = 1, FIRST_LINE_SIZE = 64 };

static void get_path(const struct settings_file *file, char path[PATH_MAX])
{
    state_dir_path(file->dir, "settings", "", path);
}

static void format_first_line(const char *body, size_t size, char line[FIRST_LINE_SIZE])
{
    snprintf(line, FIRST_LINE_SIZE, FIRST_LINE, FORMAT_VERSION,
             crc32_z(0, (const Bytef *)body, size));
}

/* Reading */

static bool has_right_shape(json_t *kept)
{
    json_t *streams, *order = NULL, *value;
    if (json_unpack(kept, "{so s?o}", "streams", &streams, "order", &order) < 0)
        return false;
    bool right = json_is_object(streams) && (!order || json_is_array(order));
    size_t i;
    json_array_foreach(order, i, value)
        right &= json_is_string(value);
    const char *name, *scene;
    int flag;
    json_object_foreach(streams, name, value)
        right &= name_is_valid(name) &&
                 json_unpack(value, "{ss s{} s?b s?b}", "scene", &scene, "keys", "added", &flag,
                             "removed", &flag) == 0 &&
                 !json_object_get(json_object_get(value, "keys"), "name");
    return right;
}

int settings_file_parse(const struct bytes *text, json_t **kept, struct error *err)
{
    *kept = NULL;
    const char *line_end = text->size ? strchr(text->data, '\n') : NULL;
    if (!line_end || !text_starts_with(text->data, MAGIC))
        return FAIL(err, -EBADMSG, "they do not start as kept settings do");
    long version = strtol(text->data + strlen(MAGIC), NULL, 10);
    if (version > FORMAT_VERSION)
        return FAIL(err, -ESTALE, "their format is version %ld, and this daemon reads %d", version,
                    FORMAT_VERSION);
    char line[FIRST_LINE_SIZE];
    const char *body = line_end + 1;
    size_t size = text->size - (size_t)(body - text->data);
    format_first_line(body, size, line);
    if (!text_starts_with(text->data, line))
        return FAIL(err, -EBADMSG, "their checksum is wrong");

    errno = 0; /* jansson reports a failed allocation as bad syntax */
    json_t *parsed = json_loadb(body, size, 0, NULL);
    if (!parsed && errno == ENOMEM)
        return FAIL_MEMORY(err);
    if (!has_right_shape(parsed)) {
        json_decref(parsed);
        return FAIL(err, -EBADMSG, "they do not have the form of kept settings");
    }
    *kept = parsed;
    return 0;
}

int settings_file_read(const struct settings_file *file, json_t **kept, struct error *err)
{
    *kept = NULL;
    if (!file->dir->folder)
        return FAIL(err, -ENOENT, "there is no state folder");
    char path[PATH_MAX];
    get_path(file, path);
    struct bytes text = { 0 };
    int r = bytes_read_file(&text, path, SETTINGS_FILE_MAX_BYTES + FIRST_LINE_SIZE, err);
    if (r == 0)
        r = settings_file_parse(&text, kept, err);
    bytes_finish(&text);
    return r == -ENOTDIR ? -ENOENT : r == -EFBIG ? -EBADMSG : r;
}

/* Writing */

int settings_file_set_aside(struct settings_file *file, bool stays, char new_path[PATH_MAX],
                            struct error *err)
{
    char path[PATH_MAX];
    get_path(file, path);
    int r = state_dir_set_aside(path, file->aside_suffix, new_path, err);
    if (r == 0 || r == -ENOENT)
        file->aside_suffix = NULL;
    if (r == 0 && stays && link(new_path, path) < 0)
        log_line(LOG_WARNING, "cannot link %s to %s: %m", path, new_path);
    return r;
}

static int write_body(FILE *file, void *body, struct error *err)
{
    char line[FIRST_LINE_SIZE];
    format_first_line(body, strlen(body), line);
    return fputs(line, file) == EOF || fputs(body, file) == EOF ? FAIL(err, -EIO, "%m") : 0;
}

static int make_way(struct settings_file *file, struct error *err)
{
    char new_path[PATH_MAX];
    int r = file->aside_suffix ? settings_file_set_aside(file, true, new_path, err) : -ENOENT;
    if (r == 0)
        log_line(LOG_WARNING, "the kept settings that were not in force are set aside as %s",
                 new_path);
    return r == -ENOENT ? 0 : r;
}

int settings_file_store(struct settings_file *file, const json_t *kept, struct error *err)
{
    if (!file->dir->folder)
        return FAIL(err, -ENOTSUP, "the daemon has no state folder; start it with --state-dir DIR");
    char path[PATH_MAX];
    get_path(file, path);
    char *body = json_dumps(kept, JSON_INDENT(1));
    int r = body ? 0 : FAIL_MEMORY(err);
    if (r == 0 && strlen(body) > SETTINGS_FILE_MAX_BYTES)
        r = FAIL(err, -EFBIG, "the kept files would come to over %zu MiB; reset some",
                 SETTINGS_FILE_MAX_BYTES / 4 * 3 / MIB);
    if (r == 0)
        r = make_way(file, err);
    if (r == 0)
        r = state_dir_replace(file->dir, path, write_body, body, err);
    free(body);
    return r;
}
