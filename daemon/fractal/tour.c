#include "daemon/fractal/tour.h"

#include <time.h>

#include "daemon/base/log.h"

enum { LOCATIONS_MAX = 256, ITERATIONS_PER_PERIOD = 100 };

/* Each nucleus was found by Newton's method, starting beside a Misiurewicz point. */
static const struct minibrot minibrots[] = {
    { "0.2873650984847075821995,0.01463630822834774662732", "4.1e-17", 128 },
    { "-0.56220262152232611092320889595,0.64281714907284084107587679739", "4.5e-24", 197 },
    { "-0.775683767938259566308457,0.136467368373781819291828", "1.1e-19", 433 },
    { "0.00164295554726125143702490937124,0.822466530019062295093952569278", "1.3e-25", 147 },
    { "-0.101096363845620676739483778530228,0.956286510809145104774449255281667", "1.1e-28", 113 },
    { "-1.296473087907928554421988777,0.06979074303814714559743100102", "3.2e-23", 248 },
    { "-1.77141274102338928474448905779,0.00685370514808553695296560610719", "9.4e-26", 60 },
    { "-0.70190724504574749806702612,0.35108004285296995914189463", "8.8e-22", 469 },
    { "-0.15303004890894246782604849318,1.0405553265402319510418762049", "7.2e-25", 112 },
    { "0.4245127190506413251022318071,0.2075302281670515150365619227", "8.3e-24", 263 },
};

const struct minibrot *minibrot_at(size_t index)
{
    return index < COUNT_OF(minibrots) ? &minibrots[index] : NULL;
}

int tour_place(const json_t *locations, size_t index, struct fractal_request *request,
               struct error *err)
{
    const struct minibrot *own = &minibrots[index % COUNT_OF(minibrots)];
    json_t *keys = locations
                       ? json_pack("{sO}", "location",
                                   json_array_get(locations, index % json_array_size(locations)))
                       : json_pack("{ss ss si}", "center", own->center, "span", own->span,
                                   "iterations", ITERATIONS_PER_PERIOD * own->period);
    *request = (struct fractal_request){ 0 };
    int r = keys ? fractal_request_init(request, keys, err) : FAIL_MEMORY(err);
    json_decref(keys);
    if (r == 0)
        fractal_request_forget_corners(request);
    return r;
}

bool tour_explores(const struct tour_config *config)
{
    return config->mode == TOUR_MODE_EXPLORE ||
           (config->mode == TOUR_MODE_TOUR && !config->locations);
}

struct explorer_queue *tour_start_explorer(const struct tour_config *config)
{
    int64_t seed = config->seed ? config->seed : time(NULL);
    if (!config->seed)
        log_line(LOG_INFO, "a fractal scene explores with seed %lld", (long long)seed);
    return explorer_queue_create(formula_at(config->kind), (uint64_t)seed);
}

/* A tour has a built-in place first, so that its zoom starts at once, and then one of each in turn.
 * This gives a place's number among those of its own sort. */
static size_t own_index(const struct tour_config *config, size_t index)
{
    return config->mode == TOUR_MODE_TOUR && config->explorer ? index / 2 : index;
}

bool tour_is_explored(const struct tour_config *config, size_t index)
{
    return config->explorer && (config->mode == TOUR_MODE_EXPLORE || index % 2 == 1);
}

bool tour_is_ready(const struct tour_config *config, size_t index)
{
    json_t *keys =
        config->explorer ? explorer_queue_get(config->explorer, own_index(config, index)) : NULL;
    bool is_ready = keys || !tour_is_explored(config, index);
    json_decref(keys);
    return is_ready;
}

int tour_request(const struct tour_config *config, size_t index, struct fractal_request *request,
                 struct error *err)
{
    if (!tour_is_explored(config, index))
        return tour_place(config->locations, own_index(config, index), request, err);
    json_t *keys = explorer_queue_get(config->explorer, own_index(config, index));
    *request = (struct fractal_request){ 0 };
    int r = keys ? fractal_request_init(request, keys, err)
                 : FAIL(err, -EAGAIN, "the place has not been found yet");
    json_decref(keys);
    return r;
}

static int parse_locations(const struct param *param, const char *text, void *field,
                           struct error *err)
{
    json_t *locations = *(json_t **)field =
        text[0] == '[' ? json_loads(text, 0, NULL) : json_pack("[s]", text);
    size_t count = json_array_size(locations);
    if (count < 1 || count > LOCATIONS_MAX)
        return param_misfit(param, text, err, "a list of 1 to %d files", LOCATIONS_MAX);
    int r = 0;
    for (size_t i = 0; r == 0 && i < count; i++) {
        struct fractal_request request;
        r = tour_place(locations, i, &request, err);
        fractal_request_finish(&request);
        if (r < 0)
            error_prefix(err, "file %zu", i + 1);
    }
    return r;
}

static void finish_locations(void *field)
{
    json_decref(*(json_t **)field);
}

const struct param_type locations_type = {
    .parse = parse_locations,
    .finish = finish_locations,
    .info = &files_type_info,
};
