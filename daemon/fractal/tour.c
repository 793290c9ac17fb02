#include "daemon/fractal/tour.h"

enum { LOCATIONS_MAX = 256, ITERATIONS_A_PERIOD = 100 };

/* Each was found by Newton's method, beside a point whose orbit lands on a repelling cycle. */
static const struct minibrot minibrots[] = {
    { "-0.101096363843683353530041583,0.956286510812114554099815259", "1.7e-22", 89 },
    { "0.32407360983870178005,0.046391003924931955266", "6.6e-15", 1014 },
    { "-0.5622026205987991939363,0.6428171492132168979648", "1.4e-17", 142 },
    { "0.4245127195453183193911,0.2075302285336938657825", "1.2e-17", 190 },
    { "-0.70190723577735135484,0.35108004242231012772", "1.3e-15", 314 },
    { "0.00164295563247037599598579,0.822466530033531672503025", "1.3e-19", 112 },
    { "-1.29647308747341034881,0.06979074388128677377988", "5.8e-17", 178 },
    { "0.370427222891700007602394717,0.598171262516269344837211647", "8.9e-22", 41 },
};

const struct minibrot *minibrot_at(size_t index)
{
    return index < COUNT_OF(minibrots) ? &minibrots[index] : NULL;
}

int tour_place(const json_t *locations, size_t index, struct view *view, struct error *err)
{
    const struct minibrot *own = &minibrots[index % COUNT_OF(minibrots)];
    json_t *keys = locations
                       ? json_pack("{sO}", "location",
                                   json_array_get(locations, index % json_array_size(locations)))
                       : json_pack("{ss ss si}", "center", own->center, "span", own->span,
                                   "iterations", ITERATIONS_A_PERIOD * own->period);
    *view = (struct view){ 0 };
    int r = keys ? view_init(view, keys, err) : FAIL_MEMORY(err);
    json_decref(keys);
    if (r == 0)
        view_forget_corners(view);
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
        struct view view;
        r = tour_place(locations, i, &view, err);
        view_finish(&view);
        if (r < 0)
            error_prefix(err, "file %zu", i + 1);
    }
    return r;
}

static void finish_locations(void *field)
{
    json_decref(*(json_t **)field);
}

const struct param_type locations_type = { .parse = parse_locations, .finish = finish_locations };
