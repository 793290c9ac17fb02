#include "daemon/config.h"

#include <grp.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file_param.h"
#include "common/params/files.h"
#include "common/params/syntax.h"
#include "common/socket.h"
#include "common/text.h"
#include "daemon/life/rule_lookup.h"
#include "daemon/stream/stream_keys.h"

#define SYNTAX_MAX_BYTES                                                    \
    MIB /* of a configuration, without the files that are written out in it \
         */
#define FILES_MAX_BYTES (512 * MIB) /* of all the files that it names, in base64 */

static const char default_streams[] =
    "streams = ({ name = \"ripple\"; scene = \"ripple\"; }, { name = \"life\"; scene = \"life\"; },"
    "           { name = \"gallery\"; scene = \"still\"; });";

static int parse_group(const struct param *param, const char *text, void *field, struct error *err)
{
    const struct group *group = getgrnam(text);
    if (!group)
        return param_misfit(param, text, err, "a group on this machine");
    *(gid_t *)field = group->gr_gid;
    return 0;
}

static const struct param_type group_type = { .parse = parse_group };

const struct param config_params[] = {
    { PARAM(struct config, backend, choice), "auto", "the back end that does the arithmetic",
      CHOICES("auto", "cuda", "cpu") },
    { PARAM(struct config, ring_group, group), .help = "the group that may read the frames" },
    { PARAM_AS("job_memory_mib", struct config, limits.all_mib, whole), NULL,
      "the MiB that all clients together can make the daemon hold", 1, 1e8 },
    { PARAM_AS("user_memory_mib", struct config, limits.user_mib, whole), NULL,
      "the MiB that one user can make the daemon hold", 1, 1e8 },
    { PARAM(struct config, checkpoint_interval, duration), "10min", "how often Life is stored", 0.1,
      604800 },
    { PARAM_AS("tuio_port", struct config, tuio.port, whole), NULL,
      "the UDP port on which TUIO is received", 1, 65535 },
    { PARAM_AS("tuio_address", struct config, tuio.address, ip_address), "127.0.0.1",
      .help = "this machine's address for TUIO" },
    { PARAM_AS("tuio_stream", struct config, tuio.stream, name),
      .help = "the stream that TUIO touches" },
    { "streams", &unread_type, .help = "a list of streams" },
    { 0 },
};

struct loader {
    const char *path; /* NULL for an import */
    struct config *config;
    size_t file_bytes;
    int line; /* of the mistake */
};

/* The line of the key at fault, or else of the group that lacks it. */
static int line_of(const config_setting_t *group, const struct error *err)
{
    const config_setting_t *member = config_setting_get_member(group, err->key);
    return (int)config_setting_source_line(member ? member : group);
}

/* A file's name is relative to the configuration's folder. */
static const char *path_of(const struct loader *loader, const char *name, char path[PATH_MAX])
{
    const char *slash = strrchr(loader->path, '/');
    int folder = slash && name[0] != '/' ? (int)(slash + 1 - loader->path) : 0;
    /* A bare "-" would mean standard input. */
    snprintf(path, PATH_MAX, "%.*s%s", folder, loader->path, strcmp(name, "-") ? name : "./-");
    return path;
}

static bool names_file(const struct loader *loader, const char *key, const char *text)
{
    enum file_use use = stream_key_file(key).use;
    char path[PATH_MAX];
    return param_names_file(use, text) ||
           (loader->path && param_is_hidden_by_file(use, text, path_of(loader, text, path)));
}

/* Replaces a file's name by its content. */
static int embed_file(struct loader *loader, const char *key, json_t *value, struct error *err)
{
    char path[PATH_MAX];
    const char *name = json_string_value(value);
    if (!loader->path)
        return FAIL(err, -EINVAL,
                    "\"%.100s\" is a file's name, but an import must hold the file's content, as "
                    "what export writes does",
                    name);

    struct bytes packed = { 0 };
    struct file_handling file = stream_key_file(key);
    int r = file_param_pack(&packed, path_of(loader, name, path), file.is_image, err);
    if (r < 0)
        param_explain_pattern(file.use, name, r, err);
    if (r == 0 && (loader->file_bytes += packed.size) > FILES_MAX_BYTES)
        r = FAIL(err, -EFBIG, "the files that are named come to over %zu MiB; name fewer",
                 FILES_MAX_BYTES / 4 * 3 / MIB);
    if (r == 0 && json_string_set(value, packed.data) < 0)
        r = FAIL_MEMORY(err);
    bytes_finish(&packed);
    return r;
}

/* Recurses no deeper than the syntax lets brackets nest. */
// NOLINTNEXTLINE(misc-no-recursion)
static int embed_files(struct loader *loader, const char *key, json_t *value, struct error *err)
{
    int r = 0;
    const char *text = json_string_value(value);
    if (text && !text_starts_with(text, BASE64_PREFIX) && names_file(loader, key, text))
        r = embed_file(loader, key, value, err);
    else if (text && !loader->path && json_string_set(value, text) < 0) /* It could not be kept. */
        r = FAIL(err, -EINVAL, "its text is not UTF-8; save the file as UTF-8");
    if (r < 0)
        error_blame(err, key);
    for (size_t i = 0; r == 0 && i < json_array_size(value); i++)
        r = embed_files(loader, key, json_array_get(value, i), err);
    json_t *member;
    json_object_foreach(value, key, member)
        r = r < 0 ? r : embed_files(loader, key, member, err);
    return r;
}

/* `named` is `embedded` as it was written, with the paths of its files. */
// NOLINTNEXTLINE(misc-no-recursion)
static int embed_rule_files(const struct loader *loader, const json_t *named, json_t *embedded,
                            struct error *err)
{
    const char *pattern = json_string_value(json_object_get(named, "pattern")), *key;
    const char *slash = strrchr(loader->path, '/');
    int folder = slash && !(pattern && *pattern == '/') ? (int)(slash + 1 - loader->path) : 0;
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s%s", folder, loader->path,
             pattern && !param_is_file_content(pattern) ? pattern : "");
    int r = rule_lookup_add_file(embedded, beside, err);
    for (size_t i = 0; r == 0 && i < json_array_size(named); i++)
        r = embed_rule_files(loader, json_array_get(named, i), json_array_get(embedded, i), err);
    json_t *member;
    json_object_foreach((json_t *)named, key, member)
        r = r < 0 ? r : embed_rule_files(loader, member, json_object_get(embedded, key), err);
    return r;
}

static int add_stream(struct config *config, json_t *given, struct error *err)
{
    struct stream_config *stream = NULL;
    int r = stream_config_create(given, &stream, err);
    if (r != 0)
        return r;
    config->streams[config->stream_count++] = stream;
    if (json_object_get(config->stream_keys, stream->name.text))
        return REFUSE(err, "name", "another stream is called \"%s\"; rename one",
                      stream->name.text);
    return json_object_set(config->stream_keys, stream->name.text, given) < 0 ? FAIL_MEMORY(err)
                                                                              : 0;
}

static int read_streams(struct loader *loader, const config_setting_t *list, struct error *err)
{
    int count = config_setting_is_list(list) ? config_setting_length(list) : 0;
    loader->line = (int)config_setting_source_line(list);
    if (count < 1 || count > SHIMMER_STREAMS_MAX)
        return REFUSE(err, "streams", "give 1 to %d, as in ( { name = ...; }, { name = ...; } )",
                      SHIMMER_STREAMS_MAX);
    json_t *streams = syntax_to_json(list);
    if (json_object_set_new(loader->config->given, "streams", streams) < 0)
        return FAIL_MEMORY(err);

    for (int i = 0; i < count; i++) {
        const config_setting_t *group = config_setting_get_elem(list, (unsigned)i);
        if (!config_setting_is_group(group))
            return REFUSE(err, "streams", "item %d should be a group, as in { name = ...; }",
                          i + 1);
        json_t *given = json_array_get(streams, (size_t)i);
        json_t *named = json_deep_copy(given);
        int r = named ? embed_files(loader, "", given, err) : FAIL_MEMORY(err);
        if (r == 0 && loader->path)
            r = embed_rule_files(loader, named, given, err);
        json_decref(named);
        if (r == 0)
            r = add_stream(loader->config, given, err);
        if (r < 0) {
            loader->line = line_of(group, err);
            return r;
        }
    }
    return 0;
}

static int check_top_level(const struct config *config, struct error *err)
{
    const struct param *const tables[] = { config_params, NULL };
    return config->given ? params_check_keys(config->given, tables, err) : FAIL_MEMORY(err);
}

static int read_top_level(struct config *config, struct error *err)
{
    int r = check_top_level(config, err);
    return r < 0 ? r : params_read(config_params, config->given, config, err);
}

static int check_tuio_stream(const struct config *config, struct error *err)
{
    struct hint hint = { .typed = config->tuio.stream.text };
    for (size_t i = 0; i < config->stream_count; i++) {
        if (!*hint.typed || strcmp(config->streams[i]->name.text, hint.typed) == 0)
            return 0;
        hint_offer(&hint, config->streams[i]->name.text);
    }
    return REFUSE(err, "tuio_stream", "there is no stream \"%s\"; %s", hint.typed,
                  hint_text(&hint));
}

static int read_tree(struct loader *loader, config_t *tree, struct error *err)
{
    loader->config->given = syntax_to_json(config_root_setting(tree));
    int r =
        loader->path ? read_top_level(loader->config, err) : check_top_level(loader->config, err);
    if (r == 0 && !loader->path && !config_lookup(tree, "streams"))
        r = FAIL(err, -EINVAL, "it has no streams; give a file that export wrote");
    if (r < 0) {
        loader->line = line_of(config_root_setting(tree), err);
        return r;
    }
    if (!config_lookup(tree, "streams") && !config_read_string(tree, default_streams))
        return FAIL_MEMORY(err);
    r = read_streams(loader, config_lookup(tree, "streams"), err);
    if (r == 0 && (r = check_tuio_stream(loader->config, err)) < 0)
        loader->line = line_of(config_root_setting(tree), err);
    return r;
}

/* Sets the defaults that depend on the machine. */
static void config_init_defaults(struct config *config, const char *path)
{
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    *config = (struct config){ .path = path,
                               .stream_keys = json_object(),
                               .ring_group = getegid(),
                               .limits = { (int64_t)(memory / 4 / MIB), INT32_MAX } };
}

/* libconfig's tree takes many times the memory of its text, unless that is one long string. */
static int check_syntax_size(const struct bytes *text, struct error *err)
{
    static const char start[] = "\"" BASE64_PREFIX;
    size_t bytes = text->size;
    for (const char *at = text->data; at && (at = strstr(at, start));) {
        at += strlen(start);
        bytes -= strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=");
    }
    if (bytes <= SYNTAX_MAX_BYTES)
        return 0;
    return FAIL(err, -EINVAL, "it is over the limit of %zu MiB, not counting files in base64",
                SYNTAX_MAX_BYTES / MIB);
}

static int read_text(struct loader *loader, struct bytes *text, struct error *err)
{
    config_t tree;
    config_init(&tree);
    int r = check_syntax_size(text, err);
    if (r == 0)
        r = syntax_parse(text, &tree, &loader->line, err);
    if (r == 0)
        r = read_tree(loader, &tree, err);
    config_destroy(&tree);
    return r;
}

int config_load(const char *path, struct config *config, struct error *err)
{
    config_init_defaults(config, path);
    struct loader loader = { .path = path ? path : "defaults", .config = config, .line = 1 };
    struct bytes text = { 0 };
    int r = path ? bytes_read_file(&text, path, CONFIG_MAX_BYTES, err) : 0;
    if (r == 0 && (r = read_text(&loader, &text, err)) < 0)
        error_prefix(err, "%s:%d", loader.path, loader.line);
    bytes_finish(&text);
    return r;
}

int config_import(struct bytes *text, struct config *config, struct error *err)
{
    config_init_defaults(config, NULL);
    struct loader loader = { .config = config };
    int r = read_text(&loader, text, err);
    if (r < 0 && loader.line > 0)
        error_prefix(err, "line %d", loader.line);
    return r;
}

/* Standard input or a pipe would be found empty, which would mean the default streams. */
static bool can_read_twice(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 &&
           (stat(path, &status) < 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

int config_reload(const struct config *running, struct config *config, struct error *err)
{
    *config = (struct config){ 0 };
    if (running->path && !can_read_twice(running->path))
        return FAIL(err, -ESPIPE,
                    "the configuration came from standard input or a pipe, which cannot be read "
                    "again; restart the daemon, with --config FILE if it is to be reloaded");
    int r = config_load(running->path, config, err);
    config->backend_overridden = running->backend_overridden;
    if (r == 0 && !running->backend_overridden && config->backend != running->backend)
        r = REFUSE(err, "backend", "changing it takes a restart");
    if (r == 0 && config->ring_group != running->ring_group)
        r = REFUSE(err, "ring_group", "changing it takes a restart");
    if (r == 0 && config->tuio.port != running->tuio.port)
        r = REFUSE(err, "tuio_port", "changing it takes a restart");
    if (r == 0 && memcmp((const char *)&config->tuio.address, (const char *)&running->tuio.address,
                         sizeof config->tuio.address) != 0)
        r = REFUSE(err, "tuio_address", "changing it takes a restart");
    if (r == 0 && strcmp(config->tuio.stream.text, running->tuio.stream.text) != 0)
        r = REFUSE(err, "tuio_stream", "changing it takes a restart");
    return r;
}

int config_restore(const char *path, json_t *given, struct config *config, struct error *err)
{
    config_init_defaults(config, path);
    config->given = json_incref(given);
    const json_t *streams = json_object_get(given, "streams");
    int r = read_top_level(config, err);
    for (size_t i = 0; r == 0 && i < MIN(json_array_size(streams), SHIMMER_STREAMS_MAX); i++)
        r = add_stream(config, json_array_get(streams, i), err);
    return r;
}

struct stream_config *config_take_stream(struct config *config, const json_t *keys)
{
    struct stream_config *taken = NULL;
    for (size_t i = 0; i < config->stream_count; i++)
        if (config->streams[i] && config->streams[i]->given == keys)
            SWAP(taken, config->streams[i]);
    return taken;
}

void config_drop_streams(struct config *config)
{
    while (config->stream_count > 0)
        stream_config_destroy(config->streams[--config->stream_count]);
}

void config_finish(struct config *config)
{
    config_drop_streams(config);
    json_decref(config->given);
    json_decref(config->stream_keys);
    config->given = config->stream_keys = NULL;
}

int config_choose_backend(struct config *config, const char *name, struct error *err)
{
    config->backend_overridden = true;
    return choice_type.parse(&config_params[0], name, &config->backend, err);
}
