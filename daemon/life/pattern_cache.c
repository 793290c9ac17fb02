#include "daemon/life/pattern_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <zlib.h>

#include "common/file_param.h"
#include "common/params/files.h"
#include "daemon/life/collection.h"
#include "daemon/life/pattern_file.h"

/* An entry lasts for as long as some parameter uses it. */
struct cached_pattern {
    LIST_ENTRY(cached_pattern) link;
    size_t users;
    struct bytes source;
    struct pattern pattern;
    uint32_t checksum;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list and `users` */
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
    pattern_finish(&entry->pattern);
    free(entry);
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
    const struct bytes *runs = &entry->pattern.runs;
    entry->checksum = (uint32_t)crc32_z(0, (const Bytef *)runs->data, runs->size);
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

uint32_t pattern_checksum(const struct pattern *pattern)
{
    return pattern->cached ? pattern->cached->checksum : 0;
}

size_t pattern_memory_bytes(const struct pattern *pattern)
{
    return pattern->cached ? pattern->cached->source.size + pattern->runs.size : 0;
}
