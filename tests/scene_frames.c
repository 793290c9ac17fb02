/* Usage: scene-frames BACKEND KEYS
 *
 * Runs a scene with no daemon and no clock, so that a test gets the same frames on any machine.
 * KEYS is a file with a stream's keys as a JSON object. Each line of standard input is one frame:
 *
 *     [SECONDS, DRAW, [[X, Y, FROM_X, FROM_Y, LANDED], ...]]
 *
 * It advances by SECONDS with those fingers. If DRAW is true, it then writes the frame's pixels to
 * standard output. */
#include <stdlib.h>

#include "daemon/scenes/scene_instance.h"
#include "daemon/stream/stream_config.h"

_Noreturn static void stop(const char *reason)
{
    fprintf(stderr, "scene-frames: %s\n", reason);
    exit(EXIT_FAILURE);
}

static bool read_moment(struct moment *moment, int *draw)
{
    json_t *line = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL), *fingers;
    if (!line)
        return false;
    if (json_unpack(line, "[Fbo]", &moment->elapsed, draw, &fingers) < 0)
        stop("a line is not [SECONDS, DRAW, FINGERS]");
    moment->tick += llround(moment->elapsed * moment->fps);
    moment->touches = (struct touches){ .count = (int)MIN(json_array_size(fingers), FINGERS_MAX) };
    for (int i = 0, landed; i < moment->touches.count; i++) {
        struct finger *finger = &moment->touches.fingers[i];
        if (json_unpack(json_array_get(fingers, (size_t)i), "[FFFFb]", &finger->x, &finger->y,
                        &finger->from_x, &finger->from_y, &landed) < 0)
            stop("a finger is not [X, Y, FROM_X, FROM_Y, LANDED]");
        finger->landed = landed;
    }
    json_decref(line);
    return true;
}

int main(int argc, char **argv)
{
    json_t *keys = argc == 3 ? json_load_file(argv[2], 0, NULL) : NULL;
    if (!keys)
        stop("give a back end, and a file of keys");
    struct error err;
    struct backend *backend;
    struct stream_config *config;
    if (backend_open(argv[1], stop, &backend, &err) < 0 ||
        stream_config_create(keys, &config, &err) < 0)
        stop(err.text);

    struct size size = stream_config_size(config);
    size_t bytes = picture_bytes(size.width, size.height);
    struct queue *queue = queue_create(backend, QUEUE_FRAMES);
    struct texture *texture = queue ? texture_create(queue, size.width, size.height) : NULL;
    uint32_t *pixels = malloc(bytes);
    if (!texture || !pixels)
        stop("out of memory");
    /* A live board would drop the generations that a slow machine has no time for. */
    bool is_film = config->scene == &life_scene && !config->touch;
    struct scene_instance scene;
    if (scene_instance_init(
            &scene, config->scene, config->settings, NULL,
            (struct scene_env){ backend, queue, size, .touch = config->touch, .is_film = is_film },
            &err) < 0)
        stop(err.text);

    struct moment moment = { .fps = config->fps };
    for (int draw; read_moment(&moment, &draw);) {
        scene_instance_step(&scene, &moment, queue);
        while (is_film && scene.scene->catch_up(scene.state, queue, &err) == WORK_GOES_ON)
            continue;
        if (!draw)
            continue;
        struct frame frame = texture_frame(queue, texture, size.width, size.height);
        scene.scene->draw(scene.state, &frame);
        texture_read(queue, texture, pixels);
        if (fwrite(pixels, bytes, 1, stdout) != 1 || fflush(stdout) != 0)
            stop("cannot write a frame");
    }

    scene_instance_finish(&scene);
    free(pixels);
    texture_destroy(texture);
    queue_destroy(queue);
    backend_close(backend);
    stream_config_destroy(config);
    json_decref(keys);
    return 0;
}
