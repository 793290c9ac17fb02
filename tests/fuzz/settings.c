/* Any bytes are kept settings or an import, or are refused with a reason. The streams of either
 * can be exported, and come back the same when that is imported and kept. */
#include <zlib.h>

#include "daemon/config.h"
#include "daemon/config_text.h"
#include "daemon/settings/kept.h"
#include "daemon/state/settings_file.h"
#include "daemon/stream/stream_values.h"
#include "tests/fuzz/fuzz.h"

static json_t *file_streams(void)
{
    return json_pack("{s{ss ss si} s{ss ss}}", "a", "name", "a", "scene", "life", "speed", 3, "b",
                     "name", "b", "scene", "ripple");
}

/* Returns NULL if the keys are refused. */
static json_t *values_of(json_t *keys)
{
    struct error err = { 0 };
    struct stream_config *config = NULL;
    REQUIRE(stream_config_create(keys, &config, &err) == 0 || *err.text);
    json_t *values = config ? stream_config_values(config) : NULL;
    stream_config_destroy(config);
    return values;
}

static void check_keeping(json_t *wanted)
{
    json_t *file = file_streams(), *kept = kept_for_streams(wanted, file);
    json_t *streams = kept_apply_all(kept, file), *keys;
    REQUIRE(json_object_size(streams) == json_object_size(wanted));
    void *place = json_object_iter(streams);
    const char *name;
    json_object_foreach(wanted, name, keys) {
        json_t *values = values_of(keys), *kept_values = values_of(json_object_iter_value(place));
        REQUIRE(strcmp(name, json_object_iter_key(place)) == 0 && json_equal(values, kept_values));
        json_decref(values);
        json_decref(kept_values);
        place = json_object_iter_next(streams, place);
    }
    json_decref(streams);
    json_decref(kept);
    json_decref(file);
}

static void check_export(json_t *keys)
{
    struct error err;
    struct bytes text = { 0 };
    struct config config;
    json_t *given = json_pack("{s[O]}", "streams", keys);
    REQUIRE(config_text_write(&text, given, &err) == 0 && config_import(&text, &config, &err) == 0);
    check_keeping(config.stream_keys);
    config_finish(&config);
    json_decref(given);
    bytes_finish(&text);
}

static void read_as_stored(const struct bytes *text)
{
    struct error err = { 0 };
    json_t *kept, *file = file_streams(), *keys;
    REQUIRE(settings_file_parse(text, &kept, &err) == 0 || *err.text);
    json_t *streams = kept ? kept_apply_all(kept, file) : NULL;
    const char *name;
    json_object_foreach(streams, name, keys) {
        json_t *values = values_of(keys);
        if (values)
            check_export(keys);
        json_decref(values);
    }
    json_decref(streams);
    json_decref(kept);
    json_decref(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char line[64];
    int length = snprintf(line, sizeof line, "shimmer-settings 1 %08lx\n", crc32_z(0, data, size));
    struct bytes text = content_of(data, size);
    struct bytes sealed = content_of((const uint8_t *)line, (size_t)length);
    REQUIRE(bytes_append(&sealed, data, size) == 0);
    read_as_stored(&text);
    read_as_stored(&sealed);

    struct error err = { 0 };
    struct config config;
    if (config_import(&text, &config, &err) == 0) {
        check_keeping(config.stream_keys);
        for (size_t i = 0; i < config.stream_count; i++)
            check_export(config.streams[i]->given);
    } else {
        REQUIRE(*err.text);
    }
    config_finish(&config);
    bytes_finish(&sealed);
    bytes_finish(&text);
    return 0;
}
