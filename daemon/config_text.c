#include "daemon/config_text.h"

#include <stdlib.h>
#include <string.h>

#include "common/params/files.h"
#include "common/socket.h"
#include "common/text.h"
#include "daemon/config.h"
#include "daemon/stream/stream_keys.h"

static const char heading[] = "# Settings of Shimmer, with the content of the files that they use. "
                              "\"shimmerctl import\" takes\n"
                              "# this file, and so does \"shimmerd --config\".\n";

struct writer {
    struct bytes *text;
    int failed;
};

static void put(struct writer *writer, const char *text)
{
    writer->failed |= bytes_append(writer->text, text, strlen(text));
}

static void start_line(struct writer *writer, int depth)
{
    put(writer, "\n");
    for (int i = 0; i < depth; i++)
        put(writer, "  ");
}

static bool needs_escape(unsigned char c)
{
    return c < ' ' || c == '"' || c == '\\' || c == 0x7f;
}

static void put_quoted(struct writer *writer, const char *text)
{
    put(writer, "\"");
    while (*text) {
        size_t plain = 0;
        while (!needs_escape((unsigned char)text[plain]))
            plain++;
        writer->failed |= bytes_append(writer->text, text, plain);
        text += plain;
        if (!*text)
            break;
        char escape[8];
        if (*text == '"' || *text == '\\' || *text == '\n')
            snprintf(escape, sizeof escape, "\\%c", *text == '\n' ? 'n' : *text);
        else
            snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*text);
        put(writer, escape);
        text++;
    }
    put(writer, "\"");
}

/* An integer that libconfig would wrap goes in quotes. */
static void put_scalar(struct writer *writer, const json_t *value)
{
    char text[64] = "";
    json_dumpb(value, text, sizeof text - 1,
               JSON_ENCODE_ANY | JSON_REAL_PRECISION((size_t)param_exact_digits(value)));
    json_int_t whole = json_integer_value(value);
    if (whole > INT32_MAX || whole < -INT32_MAX || json_is_null(value))
        put_quoted(writer, text);
    else
        put(writer, text);
}

/* These recurse no deeper than the parsers let values nest. */
// NOLINTBEGIN(misc-no-recursion)

static void put_value(struct writer *writer, const char *key, json_t *value, int depth);

/* A file that was sent as its text would be taken for a file's name, so it is put in base64. So
 * would a list of files that was sent as text. */
static void put_string(struct writer *writer, const char *key, const char *text, int depth)
{
    struct error ignored;
    json_t *list = NULL;
    if (text_starts_with(text, BASE64_PREFIX) ||
        !param_names_file(stream_key_file(key).use, text)) {
        put_quoted(writer, text);
    } else if (param_parse_list(text, &list, &ignored) == 0) {
        put_value(writer, key, list, depth);
    } else {
        put(writer, "\"" BASE64_PREFIX);
        writer->failed |= bytes_append_base64(writer->text, text, strlen(text));
        put(writer, "\"");
    }
    json_decref(list);
}

static void put_members(struct writer *writer, json_t *group, int depth)
{
    const char *key;
    json_t *value;
    json_object_foreach(group, key, value) {
        if (json_is_null(value))
            continue;
        start_line(writer, depth);
        put(writer, key);
        put(writer, " = ");
        put_value(writer, key, value, depth);
        put(writer, ";");
    }
}

/* Each group of a list starts on a line of its own. */
static void put_list(struct writer *writer, const char *key, json_t *list, int depth)
{
    bool has_groups = json_is_object(json_array_get(list, 0));
    put(writer, "(");
    for (size_t i = 0; i < json_array_size(list); i++) {
        put(writer, i == 0 ? "" : has_groups ? "," : ", ");
        if (has_groups)
            start_line(writer, depth + 1);
        put_value(writer, key, json_array_get(list, i), depth + 1);
    }
    if (has_groups)
        start_line(writer, depth);
    put(writer, ")");
}

static void put_value(struct writer *writer, const char *key, json_t *value, int depth)
{
    if (json_is_string(value)) {
        put_string(writer, key, json_string_value(value), depth);
    } else if (json_is_array(value)) {
        put_list(writer, key, value, depth);
    } else if (json_is_object(value)) {
        put(writer, "{");
        put_members(writer, value, depth + 1);
        start_line(writer, depth);
        put(writer, "}");
    } else {
        put_scalar(writer, value);
    }
}

// NOLINTEND(misc-no-recursion)

int config_text_write(struct bytes *text, json_t *given, struct error *err)
{
    struct writer writer = { .text = text };
    put(&writer, heading);
    put_members(&writer, given, 0);
    put(&writer, "\n");
    if (writer.failed)
        return FAIL_MEMORY(err);
    if (text->size > CONFIG_MAX_BYTES)
        return FAIL(err, -EFBIG,
                    "with their files, the settings come to over %zu MiB, which is too much for "
                    "one configuration; export one stream at a time",
                    CONFIG_MAX_BYTES / MIB);
    return 0;
}
