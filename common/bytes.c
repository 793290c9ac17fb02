#include "common/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static _Thread_local struct bytes_watcher *thread_watcher;

void bytes_watch(struct bytes_watcher *watcher)
{
    thread_watcher = watcher;
}

static bool may_resize(const struct bytes *bytes, size_t capacity)
{
    return !thread_watcher || thread_watcher->allow(thread_watcher, bytes->capacity, capacity);
}

void bytes_finish(struct bytes *bytes)
{
    may_resize(bytes, 0);
    free(bytes->data);
    *bytes = (struct bytes){ 0 };
}

char *bytes_extend(struct bytes *bytes, size_t size)
{
    if (!bytes->data || size >= bytes->capacity - bytes->size) {
        /* Growing by a quarter keeps the capacity, which a watcher counts, near to the size. */
        size_t capacity = MAX(bytes->capacity + bytes->capacity / 4 + 64, bytes->size + size + 1);
        char *data = may_resize(bytes, capacity) ? realloc(bytes->data, capacity) : NULL;
        if (!data)
            return NULL;
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
    return bytes->data + bytes->size - size;
}

int bytes_append(struct bytes *bytes, const void *data, size_t size)
{
    char *end = bytes_extend(bytes, size);
    if (!end)
        return -ENOMEM;
    memcpy(end, data, size);
    return 0;
}

int bytes_append_base64(struct bytes *bytes, const void *data, size_t size)
{
    const uint8_t *in = data;
    char *out = bytes_extend(bytes, 4 * DIVIDE_UP(size, 3));
    if (!out)
        return -ENOMEM;
    for (size_t i = 0; i < size; i += 3) {
        size_t present = MIN(size - i, 3);
        uint32_t group = 0;
        for (size_t k = 0; k < present; k++)
            group |= (uint32_t)in[i + k] << (16 - 8 * k);
        memset(out, '=', 4);
        for (size_t k = 0; k <= present; k++)
            out[k] = base64_digits[group >> (18 - 6 * k) & 63];
        out += 4;
    }
    return 0;
}

int bytes_decode_base64(struct bytes *bytes, const char *text)
{
    size_t digits = strspn(text, base64_digits);
    if (digits % 4 == 1 || text[digits + strspn(text + digits, "=")] != '\0')
        return -EINVAL;
    uint8_t *out = (uint8_t *)bytes_extend(bytes, digits * 3 / 4);
    if (!out)
        return -ENOMEM;
    uint32_t group = 0;
    for (size_t i = 0; i < digits; i++) {
        group = group << 6 | (uint32_t)(strchr(base64_digits, text[i]) - base64_digits);
        if (i % 4 != 0)
            *out++ = (uint8_t)(group >> (6 - 2 * (i % 4)));
    }
    return 0;
}

int bytes_read_file(struct bytes *bytes, const char *path, size_t limit, struct error *err)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        return FAIL_ERRNO(err, "cannot open %s", path);

    char chunk[16 * KIB];
    int r = 0;
    for (size_t total = 0; r == 0 && !feof(file);) {
        size_t size = fread(chunk, 1, sizeof chunk, file);
        total += size;
        if (ferror(file))
            r = FAIL_ERRNO(err, "cannot read %s", path);
        else if (total > limit)
            r = FAIL(err, -EFBIG, "%s is over the limit of %zu MiB", path, limit / MIB);
        else if (bytes_append(bytes, chunk, size) < 0)
            r = FAIL_MEMORY(err);
    }
    if (file != stdin)
        fclose(file);
    return r;
}
