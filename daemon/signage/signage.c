/* Building a stream's signage. signage_draw.c has the frame thread's part. */
#include "daemon/signage/signage.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/log.h"

/* Lists the configs of the scenes that the stream shows, then NULL. */
static const struct stream_config *part_config(const struct stream_config *stream, size_t index)
{
    if (stream->scene->item_at)
        return stream->scene->item_at(stream->settings, index);
    return index == 0 ? stream : NULL;
}

/* An item that changes nothing about the logo shares the stream's. */
static const struct signage_config *logo_config(const struct stream_config *stream,
                                                const struct stream_config *part)
{
    return params_has(part->given, "logo") ? &part->signage : &stream->signage;
}

static char *trim(char *text)
{
    text += strspn(text, " \n");
    for (char *end = text + strlen(text); end > text && strchr(" \n", end[-1]);)
        *--end = '\0';
    return text;
}

/* Works out a part's caption, whose text is kept in `lines`. The text is NULL if there is none.
 * Returns 0 or -ENOMEM. */
static int plan_caption(const struct stream_config *stream, const struct stream_config *part,
                        struct bytes *lines, struct caption *caption)
{
    const struct signage_config *config = &part->signage, *logo = logo_config(stream, part);
    struct size frame = stream_config_size(stream);
    *caption = (struct caption){ 0 };
    if (!config->caption)
        return 0;
    int r = placeholders_select_lines(config->caption, part->scene->figures | FIGURE_CLOCK, lines);
    const char *text = r == 0 ? trim(lines->data) : "";
    if (*text)
        *caption =
            (struct caption){ text, signage_caption_style(config, text, logo, frame),
                              signage_caption_area(config, logo, frame), config->caption_place };
    return r;
}

/* A logo is held by its config, and by its sign. */
static size_t logo_bytes(const struct stream_config *config)
{
    return 2 * config->signage.logo.pixels.size;
}

size_t signage_memory_bytes(const struct stream_config *config)
{
    size_t bytes = logo_bytes(config);
    const struct stream_config *part;
    for (size_t i = 0; (part = part_config(config, i)); i++) {
        struct bytes lines = { 0 };
        struct caption caption;
        plan_caption(config, part, &lines, &caption);
        bytes += sign_caption_bytes(&caption) + (part == config ? 0 : logo_bytes(part));
        bytes_finish(&lines);
    }
    return bytes;
}

unsigned signage_figures(const struct stream_config *config)
{
    unsigned figures = 0;
    const struct stream_config *part;
    for (size_t i = 0; (part = part_config(config, i)); i++)
        figures |= part->signage.caption ? placeholders_figures(part->signage.caption) : 0;
    return figures;
}

struct builder {
    struct signage *signage;
    const struct signage *running;
    const struct stream_config *stream;
    struct sign_owner owner;
    struct typesetter *typesetter; /* NULL until it is needed, and if there can be none */
    bool lacks_fonts;
    struct sign *stream_logo; /* NULL until it is needed */
};

static struct sign *find_caption(const struct signage *signage, const struct caption *caption)
{
    for (size_t i = 0; signage && i < signage->part_count; i++)
        if (sign_shows_caption(signage->parts[i].signs[SIGN_CAPTION], caption))
            return signage->parts[i].signs[SIGN_CAPTION];
    return NULL;
}

static bool provide_typesetter(struct builder *builder)
{
    if (!builder->typesetter && !builder->lacks_fonts &&
        !(builder->typesetter = typesetter_create())) {
        builder->lacks_fonts = true;
        log_line(LOG_WARNING,
                 "stream %s: captions are not shown, since there is no font or this build has no "
                 "Pango; install fonts-inter",
                 builder->stream->name.text);
    }
    return builder->typesetter != NULL;
}

/* These return false if memory runs out. */

static bool provide_caption(struct builder *builder, const struct caption *caption,
                            struct sign **sign)
{
    struct sign *found = find_caption(builder->signage, caption);
    *sign = sign_retain(found ? found : find_caption(builder->running, caption));
    if (*sign || !provide_typesetter(builder))
        return true;
    *sign = sign_create_caption(builder->owner, builder->typesetter, caption);
    return *sign != NULL;
}

static bool provide_logo(struct builder *builder, const struct signage_config *config,
                         struct sign **sign)
{
    bool is_shared = config == &builder->stream->signage;
    *sign = is_shared && builder->stream_logo
                ? sign_retain(builder->stream_logo)
                : sign_create_logo(builder->owner, config, stream_config_size(builder->stream));
    if (is_shared)
        builder->stream_logo = *sign;
    return *sign != NULL;
}

static bool add_part(struct builder *builder, const struct stream_config *config)
{
    const struct stream_config *stream = builder->stream;
    struct signage_part *part = &builder->signage->parts[builder->signage->part_count++];
    part->settings = config->settings;
    part->brightness =
        config->signage.brightness * (config == stream ? 1 : stream->signage.brightness);

    const struct signage_config *logo = logo_config(stream, config);
    struct bytes lines = { 0 };
    struct caption caption;
    bool added =
        plan_caption(stream, config, &lines, &caption) == 0 &&
        (!caption.text || provide_caption(builder, &caption, &part->signs[SIGN_CAPTION])) &&
        (!logo->logo.width || provide_logo(builder, logo, &part->signs[SIGN_LOGO]));
    bytes_finish(&lines);
    return added;
}

int signage_init(struct signage *signage, const struct stream_config *config,
                 const struct signage *running, struct sign_owner owner, struct error *err)
{
    size_t count = 1;
    while (part_config(config, count))
        count++;
    *signage = (struct signage){ calloc(count, sizeof *signage->parts), .is_film = !owner.tasks };
    struct builder builder = { signage, running, config, .owner = owner };
    bool built = signage->parts != NULL;
    for (size_t i = 0; built && i < count; i++)
        built = add_part(&builder, part_config(config, i));
    typesetter_destroy(builder.typesetter);
    return built ? 0 : FAIL_MEMORY(err);
}

void signage_finish(struct signage *signage)
{
    for (int kind = 0; kind < SIGN_KINDS; kind++) {
        sign_release(signage->in_view[kind].sign);
        for (size_t i = 0; i < signage->part_count; i++)
            sign_release(signage->parts[i].signs[kind]);
    }
    free(signage->parts);
    *signage = (struct signage){ 0 };
}
