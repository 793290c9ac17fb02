/* Scenes in turn, each fading into the next. An item that is out of view stands still, and the
 * list waits while a visitor is playing. */
#include "daemon/scenes/playlist.h"

#include "common/clock.h"
#include "daemon/scenes/playlist_order.h"
#include "daemon/scenes/scene_instance.h"

enum { NO_ITEM = ITEMS_MAX };

struct playlist_settings {
    struct items items;
    double duration, fade;
    bool shuffle;
};

struct playlist_state {
    const struct playlist_settings *settings;
    struct scene_instance items[ITEMS_MAX];
    size_t predecessors[ITEMS_MAX]; /* each item's index in the previous list, or NO_ITEM */
    struct playlist_order order;
    bool follows_hours; /* false in a film, where every item is due */
    time_t hours_checked;

    size_t current, outgoing; /* the same unless one is fading into the other */
    size_t requested;         /* by an operator, and still to begin its turn; or NO_ITEM */
    size_t reported;          /* atomic; for playlist_current_item() */
    double turn_seconds;      /* since the current item began to fade in */
    bool was_requested;       /* the current item's turn began so */
    bool out_of_hours;        /* it was not due when that happened, and stays for its turn */
};

static const struct param params[] = {
    { PARAM(struct playlist_settings, items, items),
      "[{\"scene\": \"water\"}, {\"scene\": \"fractal\"}, {\"scene\": \"life\"}, "
      "{\"scene\": \"ripple\"}, {\"scene\": \"pi\"}]",
      "the scenes to show in turn, each with its own keys" },
    { PARAM(struct playlist_settings, duration, duration), "1min", "how long a scene stays", 0.1,
      ITEM_SECONDS_MAX },
    { PARAM(struct playlist_settings, fade, duration), "2s", "how long a cross-fade takes", 0,
      600 },
    { PARAM(struct playlist_settings, shuffle, switch), "false",
      "whether the items come in a random order" },
    { 0 },
};

static int playlist_validate(void *values, const json_t *given, UNUSED struct size size,
                             struct error *err)
{
    struct playlist_settings *settings = values;
    return items_read(&settings->items, params_find(params, "items"), given, settings->duration,
                      err);
}

const struct items *playlist_items_of(const struct stream_config *config)
{
    const struct playlist_settings *settings = config->settings;
    return config->scene == &playlist_scene ? &settings->items : NULL;
}

static const struct stream_config *playlist_item_at(const void *values, size_t index)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    return index < items->count ? items->at[index].config : NULL;
}

static size_t playlist_memory_bytes(const void *values, UNUSED struct size size)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    size_t bytes = 0;
    for (size_t i = 0; i < items->count; i++)
        bytes += stream_config_scene_bytes(items->at[i].config);
    return bytes;
}

static size_t playlist_film_bytes(const void *values, const struct backend *backend,
                                  struct size size)
{
    const struct items *items = &((const struct playlist_settings *)values)->items;
    size_t bytes = 0;
    for (size_t i = 0; i < items->count; i++) {
        const struct stream_config *item = items->at[i].config;
        bytes += scene_film_bytes(item->scene, item->settings, backend, size);
    }
    return bytes;
}

/* Whether an item may carry on from one of the previous list. Stored boards are known by their
 * order, so the first Life item carries on from the first, and the second from the second, even if
 * `exactly` is set. */
static bool may_follow(const struct items *items, size_t index, const struct items *previous,
                       size_t previous_index, bool exactly)
{
    const struct scene *scene = items->at[index].config->scene;
    return scene == previous->at[previous_index].config->scene &&
           (!exactly || scene->describe_start ||
            json_equal(json_array_get(items->given, index),
                       json_array_get(previous->given, previous_index)));
}

/* An item carries on from one with the same keys, wherever that stood, or else from the first
 * that is left with the same scene. */
static void find_predecessors(struct playlist_state *state, const struct playlist_state *previous)
{
    const struct items *items = &state->settings->items;
    for (size_t i = 0; i < items->count; i++)
        state->predecessors[i] = NO_ITEM;
    item_set left = previous ? items_all(&previous->settings->items) : 0;
    for (int exactly = 1; exactly >= 0; exactly--) {
        for (size_t i = 0; i < items->count; i++) {
            for (size_t j = 0; state->predecessors[i] == NO_ITEM && j < ITEMS_MAX; j++) {
                if (left & item_bit(j) &&
                    may_follow(items, i, &previous->settings->items, j, exactly)) {
                    state->predecessors[i] = j;
                    left &= ~item_bit(j);
                }
            }
        }
    }
}

static void report_item(struct playlist_state *state)
{
    size_t item = state->requested == NO_ITEM ? state->current : state->requested;
    __atomic_store_n(&state->reported, item, __ATOMIC_RELAXED);
}

size_t playlist_current_item(const void *state)
{
    return __atomic_load_n(&((const struct playlist_state *)state)->reported, __ATOMIC_RELAXED);
}

static void check_hours(struct playlist_state *state)
{
    time_t now = time(NULL);
    if (state->follows_hours && now != state->hours_checked)
        state->order.due = items_due(&state->settings->items, now);
    state->hours_checked = now;
}

static bool is_due(const struct playlist_state *state, size_t index)
{
    return state->order.due & item_bit(index);
}

static void start_order(struct playlist_state *state, bool is_film)
{
    int64_t seed = is_film ? 0 : monotonic_ns();
    state->order = (struct playlist_order){
        state->settings->shuffle,
        items_all(&state->settings->items),
        .seed = { (uint16_t)seed, (uint16_t)(seed >> 16), (uint16_t)(seed >> 32) },
    };
    state->follows_hours = !is_film;
    check_hours(state);
    state->current = state->outgoing = playlist_order_first(&state->order);
    state->requested = NO_ITEM;
    report_item(state);
}

static int playlist_create(void *context, const void *values, const struct scene_env *env,
                           struct error *err)
{
    struct playlist_state *state = context;
    const struct playlist_state *previous = env->previous;
    state->settings = values;
    start_order(state, env->is_film);
    find_predecessors(state, previous);
    const struct items *items = &state->settings->items;
    int r = 0;
    for (size_t i = 0; r == 0 && i < items->count; i++) {
        const struct stream_config *config = items->at[i].config;
        size_t earlier = state->predecessors[i];
        r = scene_instance_init(&state->items[i], config->scene, config->settings,
                                earlier == NO_ITEM ? NULL : &previous->items[earlier], *env, err);
    }
    return r;
}

static void playlist_destroy(void *context)
{
    struct playlist_state *state = context;
    for (size_t i = 0; i < ITEMS_MAX; i++)
        scene_instance_finish(&state->items[i]);
}

/* Where an item of the previous list is now: where it has moved to unchanged, or else at the same
 * index. Returns NO_ITEM if the list has become too short. */
static size_t find_successor(const struct playlist_state *state,
                             const struct playlist_state *previous, size_t index)
{
    const json_t *list = state->settings->items.given;
    const json_t *keys = json_array_get(previous->settings->items.given, index);
    size_t count = state->settings->items.count;
    for (size_t i = 0; keys && i < count; i++) {
        size_t candidate = (index + i) % count;
        if (json_equal(json_array_get(list, candidate), keys))
            return candidate;
    }
    return index < count ? index : NO_ITEM;
}

static void playlist_adopt(void *context, void *previous_context)
{
    struct playlist_state *state = context, *previous = previous_context;
    for (size_t i = 0; i < state->settings->items.count; i++)
        if (state->predecessors[i] != NO_ITEM)
            scene_instance_adopt(&state->items[i], &previous->items[state->predecessors[i]]);
    size_t current = find_successor(state, previous, previous->current);
    if (current != NO_ITEM && (is_due(state, current) || previous->out_of_hours)) {
        state->current = state->outgoing = current;
        state->turn_seconds = previous->turn_seconds;
        state->out_of_hours = previous->out_of_hours;
        state->order.shown = previous->order.shown;
    }
    state->requested = find_successor(state, previous, previous->requested);
    report_item(state);
}

/* A fade takes at most half of a turn. */
static double fade_seconds(const struct playlist_state *state)
{
    return MIN(state->settings->fade, state->settings->items.at[state->current].duration / 2);
}

static bool is_fading(const struct playlist_state *state)
{
    return state->outgoing != state->current && state->turn_seconds < fade_seconds(state);
}

static void begin_turn(struct playlist_state *state, size_t item, double seconds)
{
    state->outgoing = state->current;
    state->current = item;
    state->turn_seconds = seconds;
    state->was_requested = state->requested != NO_ITEM;
    state->out_of_hours = !is_due(state, item);
    state->requested = NO_ITEM;
}

/* An operator's request speeds up any fade that is under way and waits for it, so the picture never
 * jumps. An item's turn ends early if its hours do. */
static void advance(struct playlist_state *state, double elapsed, bool playing)
{
    enum { SKIP_SPEED = 8 };
    bool is_requested = state->requested != NO_ITEM;
    if (is_requested)
        state->turn_seconds += SKIP_SPEED * elapsed;
    else if (!playing || is_fading(state))
        state->turn_seconds += elapsed;
    if (is_fading(state))
        return;
    state->outgoing = state->current;
    double overdue = state->turn_seconds - state->settings->items.at[state->current].duration;
    bool is_over = overdue >= 0 || (!is_due(state, state->current) && !state->out_of_hours);
    if (is_requested || (is_over && !playing))
        begin_turn(state,
                   is_requested ? state->requested
                                : playlist_order_next(&state->order, state->current),
                   CLAMP(overdue, 0, elapsed));
}

/* A visitor who arrives in the first half of a fade has touched the item that was leaving, so the
 * fade runs back from the same mixture. An operator's request is not undone. */
static void turn_back_for_visitor(struct playlist_state *state)
{
    if (!is_fading(state) || state->was_requested || state->requested != NO_ITEM)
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
    check_hours(state);
    if (moment->elapsed > 0 && moment->touches.playing)
        turn_back_for_visitor(state);
    if (moment->elapsed > 0)
        advance(state, moment->elapsed, moment->touches.playing);
    report_item(state);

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
    check_hours(state);
    state->requested = input->kind == INPUT_JUMP
                           ? input->item
                           : playlist_order_next(&state->order, playlist_current_item(state));
    if (input->at_once) {
        state->current = state->requested;
        begin_turn(state, state->requested, 0);
    }
    report_item(state);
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
        const struct stream_config *item = items->at[i].config;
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
        json_t *keys = stream_config_resume_keys(now->at[i].config, then->at[i].config);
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
