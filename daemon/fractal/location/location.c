#include "daemon/fractal/location/location.h"

#include "common/file_param.h"
#include "daemon/fractal/location/format.h"

/* If a file has lines that are typical of several, the earliest is taken. */
static const struct location_format *const formats[] = { &kfr_format, &toml_format, &xpf_format,
                                                         &par_format };

static int read_picture(const struct bytes *picture, json_t **keys, struct error *err)
{
    FILE *file = fmemopen(picture->data, picture->size, "r");
    if (!file)
        return FAIL_MEMORY(err);
    struct bytes request = { 0 };
    int r = file_param_read_request(file, &request);
    fclose(file);
    if (r == 0)
        *keys = json_loadb(request.data, request.size, 0, NULL);
    bytes_finish(&request);

    if (r == -ENOMEM)
        return FAIL_MEMORY(err);
    if (r == -ENOENT)
        return FAIL(err, -EINVAL,
                    "the picture records no location; only \"shimmerctl fractal\" adds one, and an "
                    "editor may drop it");
    if (!json_is_object(*keys))
        return FAIL(err, -EINVAL, "the picture's record is damaged; use the original file");
    /* Version 0.2.0 had only one way of colouring, and did not record it. */
    if (!json_object_get(*keys, "colouring") &&
        json_object_set_new(*keys, "colouring", json_string("classic")) < 0)
        return FAIL_MEMORY(err);
    return 0;
}

static int detect_format(const char *file_param, const struct location_format **format,
                         struct error *err)
{
    struct lines lines;
    size_t found = COUNT_OF(formats);
    int r = lines_init(&lines, file_param, err);
    for (const char *line; r == 0 && (line = lines_next(&lines));)
        for (size_t i = 0; i < found; i++)
            if (formats[i]->is_typical(line))
                found = i;
    lines_finish(&lines);
    if (r < 0)
        return r;
    if (found == COUNT_OF(formats))
        return FAIL(err, -EINVAL,
                    "it holds no location; give a .kfr, a Fraktaler 3 .toml, a .par, an .xpf, or a "
                    "picture of Shimmer's");
    *format = formats[found];
    return 0;
}

static int read_text(const char *file_param, json_t **keys, struct error *err)
{
    const struct location_format *format;
    int r = detect_format(file_param, &format, err);
    if (r < 0)
        return r;
    struct lines lines;
    *keys = json_object();
    r = lines_init(&lines, file_param, err);
    if (r == 0)
        r = format->read(&lines, *keys, err);
    lines_finish(&lines);
    return r;
}

int location_read(const char *file_param, json_t **keys, struct error *err)
{
    struct bytes content = { 0 };
    *keys = NULL;
    int r = file_param_unpack(&content, file_param, err);
    if (r == 0)
        r = file_param_is_picture(content.data, content.size) ? read_picture(&content, keys, err)
                                                              : read_text(file_param, keys, err);
    bytes_finish(&content);
    if (r < 0) {
        json_decref(*keys);
        *keys = NULL;
    }
    return file_param_explain(file_param, r, err);
}
