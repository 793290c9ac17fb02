/* Telling a pattern's format from its first bytes. */
#include "daemon/life/pattern.h"

#include <string.h>

#include "common/socket.h"
#include "common/text.h"

static bool is_plaintext(const char *text)
{
    size_t row = strspn(text, ".O*");
    bool comment = text[0] == '!' && text[1 + strspn(text + 1, " \r\n")] != '\0';
    return comment || (row > 0 && strchr("\r\n", text[row]));
}

/* What the content is, if it is not RLE. */
static const char *other_format(const char *text, bool has_nul)
{
    if (text_starts_with(text, "\x1f\x8b"))
        return "gzipped";
    if (has_nul)
        return "UTF-16 or binary";
    if (text_starts_with(text, "[M2]"))
        return "in macrocell format";
    if (text_starts_with(text, "#Life 1.0"))
        return "in Life 1.05 or 1.06 format";
    return is_plaintext(text) ? "in plaintext (.cells) format" : NULL;
}

int pattern_parse(const char *content, size_t size, struct pattern *pattern, struct error *err)
{
    const char *text = text_skip_bom(content);
    const char *format = other_format(text, strlen(content) != size);
    if (format)
        return FAIL(err, -EINVAL, "the file is %s; save it as plain RLE", format);
    pattern->loaded = true;
    return rle_parse(text, pattern, err);
}

void pattern_finish(struct pattern *pattern)
{
    bytes_finish(&pattern->runs);
}

bool pattern_equal(const struct pattern *a, const struct pattern *b)
{
    return a->loaded == b->loaded && a->runs.size == b->runs.size &&
           (a->runs.size == 0 || memcmp(a->runs.data, b->runs.data, a->runs.size) == 0);
}

static int parse_field(UNUSED const struct param *param, const char *text, void *field,
                       struct error *err)
{
    if (!text_starts_with(text, BASE64_PREFIX))
        return pattern_parse(text, strlen(text), field, err);

    struct bytes content = { 0 };
    int r = bytes_decode_base64(&content, text + strlen(BASE64_PREFIX));
    if (r == 0)
        r = pattern_parse(content.data, content.size, field, err);
    else if (r == -EINVAL)
        error_set(err, "what follows \"" BASE64_PREFIX "\" is not base64");
    else
        r = FAIL_MEMORY(err);
    bytes_finish(&content);
    return r;
}

static void finish_field(void *field)
{
    pattern_finish(field);
}

const struct param_type pattern_type = { parse_field, finish_field };
