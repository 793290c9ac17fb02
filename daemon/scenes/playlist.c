/* Scenes in turn, each fading into the next. An item that is out of view stands still, and the
 * list waits while a visitor is playing. */
#include <strings.h>

#include "daemon/scenes/scene_instance.h"
#include "daemon/stream/stream_config.h"

enum { ITEMS_MAX = 32 };

#define SECONDS_MAX 604800

struct items {
    json_t *given;
    size_t count;
    struct stream_config *configs[ITEMS_MAX];
    double seconds[ITEMS_MAX];
};

struct playlist_settings {
    struct items items;
    double duration, fade;
};

struct playlist_state {
    const struct playlist_settings *settings;
    struct scene_instance items[ITEMS_MAX];
    size_t predecessors[ITEMS_MAX]; /* each item's index in the previous list, if it has one */
    size_t current, outgoing;       /* the same unless one is fading into the other */
    double turn_seconds;            /* since the current item began to fade in */
    size_t skips;                   /* that were asked for, and are still to be made */
    bool skipped;                   /* the current item's turn began with a skip */
};

static int parse_items(const struct param *param, const char *text, void *field, struct error *err)
{
    struct items *items = field;
    int r = param_parse_list(text, &items->given, err);
    if (r < 0)
        return r;
    size_t count = json_array_size(items->given);
    bool good = count >= 1 && count <= ITEMS_MAX;
    for (size_t i = 0; i < count; i++)
        good &= json_is_object(json_array_get(items->given, i));
    return good ? 0
                : param_misfit(param, text, err,
                               "a list of 1 to %d groups, as in ( { scene = \"life\"; } )",
                               ITEMS_MAX);
}

static void finish_items(void *field)
{
    struct items *items = field;
    while (items->count > 0)
        stream_config_destroy(items->configs[--items->count]);
    json_decref(items->given);
}

static const struct param_type items_type = {
    .parse = parse_items,
    .finish = finish_items,
    .info = &list_type_info,
};

static const struct param params[] = {
    { PARAM(struct playlist_settings, items, items),
      "[{\"scene\": \"water\"}, {\"scene\": \"fractal\"}, {\"scene\": \"life\"}, "
      "{\"scene\": \"ripple\"}, {\"scene\": \"pi\"}]",
      "the scenes to show in turn, each with its own keys" },
    { PARAM(struct playlist_settings, duration, duration), "1min", "how long a scene stays", 0.1,
      SECONDS_MAX },
    { PARAM(struct playlist_settings, fade, duration), "2s", "how long a cross-fade takes", 0,
      600 },
    { 0 },
};

static int add_item(struct playlist_settings *settings, const json_t *stream, json_t *given,
                    struct error *err)
{
    static const struct param item_params[] = {
        { "duration", &duration_type, 0, .help = "how long the scene stays", 0.1, SECONDS_MAX },
        { 0 },
    };
    struct items *items = &settings->items;
    const char *scene = json_string_value(json_object_get(given, "scene"));
    if (scene && strcasecmp(scene, "playlist") == 0)
        return REFUSE(err, "scene", "a playlist cannot hold another; list its items here");
    json_t *keys = json_copy(given);
    if (!keys)
        return FAIL_MEMORY(err);
    json_object_del(keys, "duration");

    items->seconds[items->count] = settings->duration;
    int r = params_read(item_params, given, &items->seconds[items->count], err);
    if (r == 0)
        r = stream_config_create_within(stream, keys, &items->configs[items->count], err);
    items->count += r == 0;
    json_decref(keys);
    return r;
}

static int playlist_validate(void *values, const json_t *given, UNUSED struct size size,
                             struct error *err)
{
    struct playlist_settings *settings = values;
    for (size_t i = 0; i < json_array_size(settings->items.given); i++) {
        int r = add_item(settings, given, json_array_get(settings->items.given, i), err);
        if (r < 0) {
            error_prefix(err, "item %zu", i + 1);
            error_blame(err, "items");
            return r;
        }
    }
    return 0;
}

static const struct stream_config *playlist_item_at(const void *values, size_t index)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    return index < items->count ? items->configs[index] : NULL;
}

static size_t playlist_memory_bytes(const void *values, UNUSED struct size size)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    size_t bytes = 0;
    for (size_t i = 0; i < items->count; i++)
        bytes += stream_config_scene_bytes(items->configs[i]);
    return bytes;
}

static size_t playlist_film_bytes(const void *values, const struct backend *backend,
                                  struct size size)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    size_t bytes = 0;
    for (size_t i = 0; i < items->count; i++)
        bytes +=
            scene_film_bytes(items->configs[i]->scene, items->configs[i]->settings, backend, size);
    return bytes;
}

/* The first Life item of a new list carries on from the first of the previous list, the second from
 * the second, and likewise for each scene. Returns NULL if an item has no such predecessor. */
static const struct scene_instance *find_predecessor(struct playlist_state *state, size_t index,
                                                     const struct playlist_state *previous)
{
    struct stream_config *const *configs = state->settings->items.configs;
    size_t rank = 0;
    for (size_t i = 0; i < index; i++)
        rank += configs[i]->scene == configs[index]->scene;
    for (size_t i = 0; previous && i < ITEMS_MAX; i++) {
        if (previous->items[i].scene == configs[index]->scene && rank-- == 0) {
            state->predecessors[index] = i;
            return &previous->items[i];
        }
    }
    return NULL;
}

static int playlist_create(void *context, const void *values, const struct scene_env *env,
                           struct error *err)
{
    struct playlist_state *state = context;
    state->settings = values;
    const struct items *items = &state->settings->items;
    int r = 0;
    for (size_t i = 0; r == 0 && i < items->count; i++)
        r = scene_instance_init(&state->items[i], items->configs[i]->scene,
                                items->configs[i]->settings,
                                find_predecessor(state, i, env->previous), *env, err);
    return r;
}

static void playlist_destroy(void *context)
{
    struct playlist_state *state = context;
    for (size_t i = 0; i < ITEMS_MAX; i++)
        scene_instance_finish(&state->items[i]);
}

static void playlist_adopt(void *context, void *previous_context)
{
    struct playlist_state *state = context, *previous = previous_context;
    size_t count = state->settings->items.count;
    for (size_t i = 0; i < count; i++)
        scene_instance_adopt(&state->items[i], &previous->items[state->predecessors[i]]);
    if (previous->current < count) {
        state->current = state->outgoing = previous->current;
        state->turn_seconds = previous->turn_seconds;
    }
}

/* A fade takes at most half of a turn. */
static double fade_seconds(const struct playlist_state *state)
{
    return MIN(state->settings->fade, state->settings->items.seconds[state->current] / 2);
}

static bool is_fading(const struct playlist_state *state)
{
    return state->outgoing != state->current && state->turn_seconds < fade_seconds(state);
}

/* A skip speeds up any fade that is under way and waits for it, so the picture never jumps. */
static void advance(struct playlist_state *state, double elapsed, bool playing)
{
    enum { SKIP_SPEED = 8 };
    const struct items *items = &state->settings->items;
    if (state->skips)
        state->turn_seconds += SKIP_SPEED * elapsed;
    else if (!playing || is_fading(state))
        state->turn_seconds += elapsed;
    if (is_fading(state))
        return;
    state->outgoing = state->current;
    double overdue = state->turn_seconds - items->seconds[state->current];
    if ((overdue < 0 || playing) && !state->skips)
        return;
    state->skipped = state->skips > 0;
    state->skips -= state->skips > 0;
    state->current = (state->current + 1) % items->count;
    state->turn_seconds = CLAMP(overdue, 0, elapsed);
}

/* A visitor who arrives in the first half of a fade has touched the item that was leaving, so the
 * fade runs back from the same mixture. An operator's skip is not undone. */
static void turn_back_for_visitor(struct playlist_state *state)
{
    if (!is_fading(state) || state->skipped || state->skips)
        return;
    double share = state->turn_seconds / fade_seconds(state);
    if (share >= 0.5)
        return;
    SWAP(state->current, state->outgoing);
    state->turn_seconds = (1 - share) * fade_seconds(state);
}

static void playlist_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct playlist_state *state = context;
    size_t earlier = state->current;
    if (moment->elapsed > 0 && moment->touches.playing)
        turn_back_for_visitor(state);
    if (moment->elapsed > 0)
        advance(state, moment->elapsed, moment->touches.playing);

    struct moment own = *moment;
    own.touches = (struct touches){ 0 };
    if (is_fading(state))
        scene_instance_step(&state->items[state->outgoing], &own, queue);
    /* To an item whose turn begins, every finger is new. */
    own.touches = moment->touches;
    for (int i = 0; i < own.touches.count; i++)
        own.touches.fingers[i].landed |= state->current != earlier;
    scene_instance_step(&state->items[state->current], &own, queue);
}

static int playlist_catch_up(void *context, struct queue *queue, struct error *err)
{
    struct playlist_state *state = context;
    int r = is_fading(state) ? scene_instance_catch_up(&state->items[state->outgoing], queue, err)
                             : WORK_DONE;
    return r == WORK_DONE ? scene_instance_catch_up(&state->items[state->current], queue, err) : r;
}

/* No item is a playlist, so each is one layer. */
static int playlist_layers(void *context, struct compositor_layer *layers)
{
    struct playlist_state *state = context;
    if (!is_fading(state))
        return scene_instance_layers(&state->items[state->current], layers);
    scene_instance_layers(&state->items[state->outgoing], &layers[0]);
    scene_instance_layers(&state->items[state->current], &layers[1]);
    layers[1].opacity = eased(state->turn_seconds / fade_seconds(state));
    return 2;
}

static void playlist_input(void *context, const struct input *input)
{
    struct playlist_state *state = context;
    if (input->kind == INPUT_NEXT)
        state->skips = (state->skips + 1) % state->settings->items.count;
}

static bool playlist_needs_redraw(void *context)
{
    struct playlist_state *state = context;
    return scene_instance_needs_redraw(&state->items[state->current]);
}

static int playlist_outdated_pictures(const void *context)
{
    const struct playlist_state *state = context;
    return scene_instance_outdated_pictures(&state->items[state->current]);
}

static int playlist_describe_start(const void *values, json_t *starts)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    int r = 0;
    for (size_t i = 0; r == 0 && i < items->count; i++) {
        const struct stream_config *item = items->configs[i];
        r = item->scene->describe_start ? item->scene->describe_start(item->settings, starts) : 0;
    }
    return r;
}

/* State can be resumed only in a list with the same scenes in the same order. */
static bool playlist_resume_keys(const struct stream_config *running,
                                 const struct stream_config *configured, json_t *changes)
{
    const struct items *now = &((const struct playlist_settings *)running->settings)->items;
    const struct items *then = &((const struct playlist_settings *)configured->settings)->items;
    json_t *items = json_array();
    bool possible = now->count == then->count, needed = false;
    for (size_t i = 0; possible && i < now->count; i++) {
        json_t *keys = stream_config_resume_keys(now->configs[i], then->configs[i]);
        possible = json_array_append_new(items, keys) == 0;
        needed |= possible && json_object_size(keys) > 0;
    }
    if (possible && needed)
        possible = json_object_set(changes, "items", items) == 0;
    json_decref(items);
    return possible;
}

static int playlist_save_state(const void *context, struct queue *queue, json_t *parts, FILE *file)
{
    const struct playlist_state *state = context;
    int r = 0;
    for (size_t i = 0; r == 0 && i < state->settings->items.count; i++)
        r = scene_instance_save(&state->items[i], queue, parts, file);
    return r;
}

static int playlist_load_state(void *context, struct queue *queue, json_t *parts, FILE *file,
                               struct error *err)
{
    struct playlist_state *state = context;
    int r = 0;
    for (size_t i = 0; r == 0 && i < state->settings->items.count; i++)
        r = scene_instance_load(&state->items[i], queue, parts, file, err);
    return r;
}

const struct scene playlist_scene = {
    .name = "playlist",
    .settings_bytes = sizeof(struct playlist_settings),
    .state_bytes = sizeof(struct playlist_state),
    .params = params,
    .layers_max = 2,
    .validate = playlist_validate,
    .item_at = playlist_item_at,
    .memory_bytes = playlist_memory_bytes,
    .create = playlist_create,
    .destroy = playlist_destroy,
    .adopt = playlist_adopt,
    .step = playlist_step,
    .layers = playlist_layers,
    .input = playlist_input,
    .needs_redraw = playlist_needs_redraw,
    .film_memory_bytes = playlist_film_bytes,
    .catch_up = playlist_catch_up,
    .outdated_pictures = playlist_outdated_pictures,
    .describe_start = playlist_describe_start,
    .resume_keys = playlist_resume_keys,
    .save_state = playlist_save_state,
    .load_state = playlist_load_state,
};
