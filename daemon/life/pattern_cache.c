#include "daemon/life/pattern_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <zlib.h>

#include "common/file_param.h"
#include "common/params/files.h"
#include "daemon/life/collection.h"
#include "daemon/life/formats/formats.h"
#include "daemon/life/pattern_file.h"

/* An entry lasts for as long as some parameter uses it. */
struct cached_pattern {
    LIST_ENTRY(cached_pattern) link;
    size_t users;
    struct bytes source;
    struct pattern pattern;
    uint32_t checksum;

    /* The runs of a pattern that is a tree, once a parameter has needed them. */
    struct bytes flattened;
    uint32_t flattened_checksum;
};

static pthread_mutex_t lock =
    PTHREAD_MUTEX_INITIALIZER; /* guards the list, `users` and `flattened` */
static LIST_HEAD(, cached_pattern) entries;

static struct cached_pattern *share_entry(const char *source)
{
    size_t size = strlen(source);
    pthread_mutex_lock(&lock);
    struct cached_pattern *entry = LIST_FIRST(&entries);
    while (entry && (entry->source.size != size || memcmp(entry->source.data, source, size) != 0))
        entry = LIST_NEXT(entry, link);
    if (entry)
        entry->users++;
    pthread_mutex_unlock(&lock);
    return entry;
}

static void destroy_entry(struct cached_pattern *entry)
{
    bytes_finish(&entry->source);
    bytes_finish(&entry->flattened);
    pattern_finish(&entry->pattern);
    free(entry);
}

static uint32_t checksum_of(const struct pattern *pattern)
{
    const struct bytes *cells = pattern_is_tree(pattern) ? &pattern->tree : &pattern->runs;
    return (uint32_t)crc32_z(0, (const Bytef *)cells->data, cells->size);
}

static int parse_into(struct cached_pattern *entry, const char *source, struct error *err)
{
    struct bytes content = { 0 };
    const char *built_in = collection_find(source);
    int r = file_param_unpack(&content, built_in ? built_in : source, err);
    if (r == 0)
        r = pattern_parse(content.data, content.size, &entry->pattern, err);
    bytes_finish(&content);
    if (r < 0)
        return param_explain_pattern(FILE_OR_PATTERN, source, file_param_explain(source, r, err),
                                     err);
    entry->checksum = checksum_of(&entry->pattern);
    entry->pattern.cached = entry;
    return bytes_append(&entry->source, source, strlen(source)) < 0 ? FAIL_MEMORY(err) : 0;
}

static int parse_field(UNUSED const struct param *param, const char *text, void *field,
                       struct error *err)
{
    struct cached_pattern *entry = share_entry(text);
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry)
            return FAIL_MEMORY(err);
        int r = parse_into(entry, text, err);
        if (r < 0) {
            destroy_entry(entry);
            return r;
        }
        entry->users = 1;
        pthread_mutex_lock(&lock);
        LIST_INSERT_HEAD(&entries, entry, link);
        pthread_mutex_unlock(&lock);
    }
    *(struct pattern *)field = entry->pattern;
    return 0;
}

static void finish_field(void *field)
{
    struct cached_pattern *entry = ((struct pattern *)field)->cached;
    if (!entry)
        return;
    pthread_mutex_lock(&lock);
    bool unused = --entry->users == 0;
    if (unused)
        LIST_REMOVE(entry, link);
    pthread_mutex_unlock(&lock);
    if (unused)
        destroy_entry(entry);
}

const struct param_type pattern_type = { parse_field, finish_field, .info = &pattern_type_info };

/* Gives a pattern the runs of its entry, which takes over those of `offered` if it has none. */
static void share_runs(struct pattern *pattern, struct pattern *offered)
{
    struct cached_pattern *entry = pattern->cached;
    uint32_t checksum = checksum_of(offered);
    pthread_mutex_lock(&lock);
    if (entry->flattened.size == 0 && offered->runs.size > 0) {
        SWAP(entry->flattened, offered->runs);
        entry->flattened_checksum = checksum;
    }
    pattern->runs = entry->flattened;
    pthread_mutex_unlock(&lock);
}

int pattern_flatten(struct pattern *pattern, struct error *err)
{
    struct pattern flat = { 0 };
    if (pattern_is_tree(pattern))
        share_runs(pattern, &flat);
    if (!pattern_is_tree(pattern))
        return 0;
    int r = macrocell_flatten(pattern, &flat, err);
    if (r == 0)
        share_runs(pattern, &flat);
    pattern_finish(&flat);
    if (r != -EINVAL)
        return r;
    struct error cause = *err;
    return REFUSE(err, "pattern", "%s; give it unbounded edges, and leave out at", cause.text);
}

void pattern_restore_place(struct pattern *pattern)
{
    const struct pattern *parsed = &pattern->cached->pattern;
    pattern->placed = parsed->placed;
    pattern->place_x = parsed->place_x;
    pattern->place_y = parsed->place_y;
}

uint32_t pattern_checksum(const struct pattern *pattern)
{
    if (!pattern->cached)
        return 0;
    bool is_flattened = pattern->tree.size > 0 && pattern->runs.size > 0;
    return is_flattened ? pattern->cached->flattened_checksum : pattern->cached->checksum;
}

size_t pattern_memory_bytes(const struct pattern *pattern)
{
    return pattern->cached ? pattern->cached->source.size + pattern->runs.size + pattern->tree.size
                           : 0;
}
