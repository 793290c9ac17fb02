#include "daemon/stream/life_command.h"

#include "daemon/scenes/life.h"
#include "daemon/scenes/life/unbounded.h"
#include "daemon/settings/key_commands.h"

static int check_shows_life(const struct stream *stream, struct error *err)
{
    const struct scene *scene = stream->renderer->config->scene;
    if (scene == &life_scene)
        return 0;
    return REFUSE(err, "stream", "%s shows %s, which has no board; choose one that shows life",
                  stream->name.text, scene->name);
}

int command_life_load(struct stream_command *command, struct stream *stream)
{
    struct error *err = &command->outcome.err;
    if (!json_string_length(json_object_get(command->parameters, "pattern")))
        return REFUSE(err, "pattern", "give the content of a pattern file");
    if (check_shows_life(stream, err) < 0)
        return -EINVAL;

    /* The pattern decides which other keys change. The change finds it in the pattern cache. */
    struct board_config board = { 0 };
    struct meter meter;
    meter_start(&meter, command->outcome.memory.account);
    int r = meter_stop(&meter, params_read(board_params, command->parameters, &board, err), err);
    reservation_shrink(&meter.memory, 0);

    json_t *keys = json_copy(command->parameters);
    json_object_del(keys, "stream");
    json_object_del(keys, "keep");
    if (r == 0 && life_scene_reset_keys(&board.pattern, keys) < 0)
        r = FAIL_MEMORY(err);
    if (r == 0)
        r = command_change_keys(command, stream, keys,
                                (struct renderer_options){ .restart = true });
    json_decref(keys);
    params_finish(board_params, &board);
    return r;
}

/* Reads a band at a time. Returns the reply, or NULL if memory runs out. */
static json_t *read_board(struct queue *queue, const struct board_config *config, struct life *life,
                          const struct result_buffer *cells)
{
    uint64_t population = 0;
    int height = config->board.height, band = life_band_rows(life);
    for (int top = 0; top < height; top += band) {
        int rows = MIN(band, height - top);
        population += life_population(queue, life, top, rows);
        if (board_read(queue, config, life, top, rows, cells) < 0)
            return NULL;
    }
    return board_report(config, life, population);
}

static int save_universe(struct stream_command *command, struct stream *stream)
{
    frame_thread_set_saving(stream->thread, true);
    int r =
        unbounded_life_export(stream->renderer->scene.state, (enum export_format)command->format,
                              command->in_line, &command->outcome);
    frame_thread_set_saving(stream->thread, false);
    return r;
}

int command_life_save(struct stream_command *command, struct stream *stream)
{
    struct outcome *outcome = &command->outcome;
    if (check_shows_life(stream, &outcome->err) < 0)
        return -EINVAL;
    if (stream->renderer->scene.scene == &unbounded_life_scene)
        return save_universe(command, stream);
    if (command->format == EXPORT_MACROCELL)
        return FAIL(&outcome->err, -EINVAL, "%s", MACROCELL_NEEDS_UNBOUNDED);
    const struct board_config *config;
    struct life *life = life_scene_board(stream->renderer->scene.state, &config);
    struct result_buffer cells = board_buffer(config);
    int r = command_allocate_result(command, &cells, "saving the board");
    if (r == 0) {
        frame_thread_set_saving(stream->thread, true);
        outcome->reply = read_board(command->list->env.queue, config, life, &cells);
        frame_thread_set_saving(stream->thread, false);
        r = outcome->reply ? result_buffer_attach(&cells, command->in_line, outcome)
                           : FAIL_MEMORY(&outcome->err);
    }
    result_buffer_finish(&cells);
    return r;
}
