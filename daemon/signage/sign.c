#include "daemon/signage/sign.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/clock.h"
#include "gpu/stamp.h"

#define FONT_BYTES (2 * MIB) /* that a live caption keeps loaded, roughly */

/* Who may touch a live sign's `figures` and `next`. */
enum turn { TURN_FRAMES, TURN_OWNER, TURN_COLLECT };

struct sign_picture {
    struct buffer *pixels;
    size_t capacity_bytes;
    struct rectangle place;
    int64_t layout_ns; /* that it took to draw, if it was requested */
};

struct sign {
    struct sign_owner owner;
    struct task task; /* lays it out, and at the end destroys it */
    int references;   /* atomic; a request under way holds one */
    uint32_t content; /* a checksum of the text or the file, and of the place */
    double opacity;
    struct sign_picture shown;
    bool has_picture;

    struct caption caption; /* owns its text, which is NULL for a logo */

    /* For a live caption. */
    unsigned figure_set;
    int turn; /* atomic; enum turn */
    struct figures figures;
    struct typesetter *typesetter;
    struct sign_picture next;
    int widest; /* the panel does not shrink, or it would twitch as a figure gains and loses digits
                 */
};

/* On the owner's thread */

static void destroy(struct task *task)
{
    struct sign *sign = CONTAINER_OF(task, struct sign, task);
    buffer_destroy(sign->shown.pixels);
    buffer_destroy(sign->next.pixels);
    typesetter_destroy(sign->typesetter);
    free((char *)sign->caption.text);
    free(sign);
}

static struct sign *create(struct sign_owner owner, uint32_t content, double opacity)
{
    struct sign *sign = malloc(sizeof *sign);
    if (sign)
        *sign = (struct sign){ owner, .references = 1, content, opacity };
    return sign;
}

/* Returns false if memory runs out. The copy has ended on return, so any queue may use it. */
static bool upload(struct queue *queue, struct sign_picture *picture, const uint32_t *pixels,
                   struct rectangle place)
{
    size_t bytes = picture_bytes(place.width, place.height);
    if (bytes > picture->capacity_bytes) {
        buffer_destroy(picture->pixels);
        *picture = (struct sign_picture){ .pixels = buffer_create(queue, bytes) };
        if (!picture->pixels)
            return false;
        picture->capacity_bytes = bytes;
    }
    buffer_write(queue, picture->pixels, 0, pixels, bytes);
    picture->place = place;
    return true;
}

/* Returns false if memory runs out, and the picture is then empty. */
static bool draw_caption(struct sign *sign, struct typesetter *typesetter,
                         struct sign_picture *picture)
{
    const struct caption *caption = &sign->caption;
    struct bytes text = { 0 };
    struct picture label = { 0 };
    if (placeholders_expand(caption->text, &sign->figures, &text) == 0)
        label = label_render(typesetter, &caption->style, text.data, sign->widest);
    picture->place = (struct rectangle){ 0 };
    bool drawn = label.pixels && upload(sign->owner.queue, picture, label.pixels,
                                        place_within(caption->area, caption->place,
                                                     (struct size){ label.width, label.height }));
    /* A frame of a film must not depend on which frames were drawn before it. */
    sign->widest = sign->owner.tasks ? label.width : 0;
    free(label.pixels);
    bytes_finish(&text);
    return drawn;
}

static void answer_request(struct task *task)
{
    struct sign *sign = CONTAINER_OF(task, struct sign, task);
    int64_t start_ns = monotonic_ns();
    draw_caption(sign, sign->typesetter, &sign->next);
    sign->next.layout_ns = monotonic_ns() - start_ns;
    __atomic_store_n(&sign->turn, TURN_COLLECT, __ATOMIC_RELEASE); /* pairs with sign_collect() */
    sign_release(sign);
}

/* A live caption has the picture in view, the next one, and that one on the host. */
size_t sign_caption_bytes(const struct caption *caption)
{
    size_t bytes = picture_bytes(caption->style.room.width, caption->style.room.height);
    return caption->style.is_live ? 3 * bytes + FONT_BYTES : bytes;
}

struct sign *sign_create_caption(struct sign_owner owner, struct typesetter *typesetter,
                                 const struct caption *caption)
{
    uLong content =
        crc32_z((uLong)caption->place, (const Bytef *)caption->text, strlen(caption->text));
    struct sign *sign = create(owner, (uint32_t)content, 1);
    if (!sign)
        return NULL;
    label_warn_of_missing_fonts(typesetter, &caption->style, caption->text);
    sign->caption = *caption;
    sign->caption.text = strdup(caption->text);
    sign->figure_set = placeholders_figures(caption->text);
    if (sign->figure_set)
        sign->typesetter = typesetter_share(typesetter);
    else
        sign->has_picture = sign->caption.text && draw_caption(sign, typesetter, &sign->shown);
    if (sign->caption.text && (sign->figure_set || sign->has_picture))
        return sign;
    destroy(&sign->task);
    return NULL;
}

struct sign *sign_create_logo(struct sign_owner owner, const struct signage_config *config,
                              struct size frame)
{
    const struct image *logo = &config->logo;
    struct sign *sign =
        create(owner, config->logo_checksum + (uint32_t)config->logo_place, config->logo_opacity);
    if (!sign)
        return NULL;
    sign->has_picture = upload(owner.queue, &sign->shown, image_pixels(logo),
                               place_within(signage_logo_area(frame), config->logo_place,
                                            (struct size){ logo->width, logo->height }));
    if (sign->has_picture)
        return sign;
    destroy(&sign->task);
    return NULL;
}

/* On any thread */

static void hand_to_owner(struct sign *sign, void (*run)(struct task *task))
{
    sign->task.run = run;
    if (sign->owner.tasks)
        work_queue_post(sign->owner.tasks, &sign->task);
    else
        run(&sign->task);
}

struct sign *sign_retain(struct sign *sign)
{
    if (sign)
        __atomic_fetch_add(&sign->references, 1, __ATOMIC_RELAXED);
    return sign;
}

void sign_release(struct sign *sign)
{
    if (sign && __atomic_sub_fetch(&sign->references, 1, __ATOMIC_ACQ_REL) == 0)
        hand_to_owner(sign, destroy);
}

bool sign_shows_caption(const struct sign *sign, const struct caption *caption)
{
    const struct caption *own = sign ? &sign->caption : NULL;
    return own && strcmp(own->text, caption->text) == 0 && own->place == caption->place &&
           memcmp(&own->area, &caption->area, sizeof own->area) == 0 &&
           label_styles_equal(&own->style, &caption->style);
}

bool signs_have_same_content(const struct sign *a, const struct sign *b)
{
    return a && b && a->content == b->content;
}

/* On the thread that draws frames */

unsigned sign_figures(const struct sign *sign)
{
    return sign->figure_set;
}

void sign_request(struct sign *sign, const struct figures *figures)
{
    if (__atomic_load_n(&sign->turn, __ATOMIC_RELAXED) != TURN_FRAMES ||
        (sign->has_picture && figures_equal(&sign->figures, figures)))
        return;
    sign->figures = *figures;
    __atomic_store_n(&sign->turn, TURN_OWNER, __ATOMIC_RELAXED);
    hand_to_owner(sign_retain(sign), answer_request);
}

bool sign_collect(struct sign *sign)
{
    if (__atomic_load_n(&sign->turn, __ATOMIC_ACQUIRE) != TURN_COLLECT)
        return false;
    SWAP(sign->shown, sign->next);
    sign->has_picture = true;
    __atomic_store_n(&sign->turn, TURN_FRAMES, __ATOMIC_RELAXED);
    return true;
}

int64_t sign_layout_ns(const struct sign *sign)
{
    return sign->shown.layout_ns;
}

bool sign_has_picture(const struct sign *sign)
{
    return sign->has_picture;
}

void sign_expire(struct sign *sign)
{
    sign->has_picture = !sign->figure_set;
}

void sign_draw(const struct sign *sign, double opacity, const struct frame *frame)
{
    if (sign->has_picture && sign->shown.pixels)
        stamp_draw(sign->shown.pixels, sign->shown.place, sign->opacity * opacity, frame);
}
