#include "clients/kms/input/router.h"

#include <string.h>

#include "common/clock.h"

/* No finger has this id, since a slot has 32 bits. */
#define MOUSE_ID UINT64_MAX

static void set_target(struct router *router, struct route *route,
                       const struct input_target *target)
{
    struct output_name output = target ? target->names.stable : (struct output_name){ "" };
    route->target = route->mouse.target = target;
    if (strcmp(output.text, route->output.text) == 0)
        return;
    route->output = output;
    route->mouse.place = (struct fraction){ 0.5, 0.5 };
    route->button_held = false;
    router->pointer = (struct pointer){ 0 };
    touch_sender_close(&route->sender);
    if (target) {
        const char *stream = target->config->stream.text;
        touch_sender_open(&route->sender, router->config->instance, *stream ? stream : NULL);
    }
}

static void match_devices(struct router *router)
{
    struct input_match matches[DEVICES_MAX];
    input_match_all(router->config, &router->targets, router->devices, matches);
    for (int i = 0; i < DEVICES_MAX; i++) {
        struct route *route = &router->routes[i];
        const struct input_target *target = matches[i].target;
        set_target(router, route, target && target->frame.width ? target : NULL);
        if (!router->devices[i].kind || router->targets.count == 0)
            continue;
        struct match_text words = input_match_describe(&router->devices[i], matches[i]);
        if (strcmp(words.text, route->reported.text) != 0)
            cli_say("%s", words.text);
        route->reported = words;
    }
}

void router_set_targets(struct router *router, const struct input_targets *targets)
{
    router->targets = *targets;
    match_devices(router);
}

static struct frame_place locate(const struct input_target *target, struct fraction place)
{
    struct transform transform = target->config->transform;
    transform.tile = target->tile;
    return transform_locate(&transform, target->frame, target->screen, place);
}

/* To a touch frame that covers a wall, the wall is one large, upright screen. */
static struct frame_place locate_finger(const struct input_target *target, struct fraction place)
{
    if (target->config->covers == COVERS_SCREEN)
        return locate(target, place);
    const struct transform *tiled = &target->config->transform;
    struct transform whole = { .scale = tiled->scale, .crop = tiled->crop, .wall = { 1, 1, 0 } };
    return transform_locate(&whole, target->frame, transform_wall_size(tiled, target->screen),
                            place);
}

static void handle_mouse(struct router *router, struct route *route,
                         const struct device_event *event)
{
    struct mouse *mouse = &route->mouse;
    if (event->kind == EVENT_MOVE_BY)
        mouse_move_by(mouse, &router->targets, event->right, event->down);
    else if (event->kind == EVENT_MOVE_TO)
        *mouse = (struct mouse){ route->target,
                                 { CLAMP(event->place.x, 0, 1), CLAMP(event->place.y, 0, 1) } };
    else if (event->kind != EVENT_WHEEL)
        route->button_held = event->kind == EVENT_PRESS;

    struct frame_place place = locate(mouse->target, mouse->place);
    if (event->kind == EVENT_WHEEL)
        touch_sender_wheel(&route->sender, place, event->notches);
    else if (route->button_held)
        touch_sender_move(&route->sender, MOUSE_ID, place);
    else
        touch_sender_lift(&route->sender, MOUSE_ID);
    router->pointer = (struct pointer){ mouse->target->names.stable, mouse->place,
                                        monotonic_ns() + POINTER_IDLE_S * NS_PER_S };
}

bool router_handle_event(struct router *router, const struct device_event *event)
{
    struct route *route = &router->routes[event->device];
    if (event->kind == EVENT_ADDED || event->kind == EVENT_REMOVED) {
        if (event->kind == EVENT_REMOVED)
            cli_say("\"%s\" has gone", router->devices[event->device].name);
        router->devices[event->device] = event->added;
        *route->reported.text = '\0';
        match_devices(router);
        return true;
    }
    if (!route->target)
        return false;
    if (event->kind == EVENT_TOUCH) {
        touch_sender_move(&route->sender, (uint32_t)event->slot,
                          locate_finger(route->target, event->place));
        return false;
    }
    if (event->kind == EVENT_LIFT) {
        touch_sender_lift(&route->sender, (uint32_t)event->slot);
        return false;
    }
    handle_mouse(router, route, event);
    return true;
}

void router_finish(struct router *router)
{
    for (int i = 0; i < DEVICES_MAX; i++)
        touch_sender_close(&router->routes[i].sender);
}
