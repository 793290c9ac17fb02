#include "daemon/fractal/zoom/zoom.h"

#include <math.h>

#include "daemon/fractal/framing.h"

enum {
    /* A reference orbit may be as long as its place's iteration limit, kept within these two. An
     * orbit near a minibrot ends after one period, whatever the limit. */
    ORBIT_LENGTH_LOW = 1 << 19,
    ORBIT_LENGTH_HIGH = 1 << 22,
    ORBIT_BYTES_A_POINT = 128, /* with its share of the BLA table and of the back end's copy */
    VIEW_ORBIT_DOUBLINGS = 16, /* that the orbit of a visitor's view has digits to spare for */
};

/* The most that a stretch grows in a doubling. Any faster, and the corners of a frame would leave
 * its key frames. */
#define STRETCH_RATE_MAX 0.4
#define EXPLORED_STRETCH_DOUBLINGS 8

/* For a formula that cannot go deep. Doubles still tell the samples of an 8K frame apart here. */
#define DOUBLE_SPAN_LOG2_MIN (-35.0)

static uint32_t orbit_length_max(const struct fractal_request *request)
{
    return (uint32_t)CLAMP(request->iterations, ORBIT_LENGTH_LOW, ORBIT_LENGTH_HIGH);
}

size_t zoom_orbit_bytes(const struct tour_config *tour)
{
    _Static_assert(EXPLORER_ITERATIONS_MAX - ORBIT_LENGTH_LOW <= 0, "only files ask for more");
    size_t length = ORBIT_LENGTH_LOW;
    for (size_t place = 0; place < json_array_size(tour->locations); place++) {
        struct fractal_request request;
        struct error ignored;
        if (tour_place(tour->locations, place, &request, &ignored) == 0)
            length = MAX(length, orbit_length_max(&request));
        fractal_request_finish(&request);
    }
    return length * ORBIT_BYTES_A_POINT;
}

static struct camera_limits limits_of(const struct fractal_request *request)
{
    struct error ignored;
    struct fractal fractal;
    struct fractal_request deepest = *request;
    deepest.span = (struct length){ 1, (int)VIEW_SPAN_LOG2_MIN };
    bool deep = fractal_request_resolve(&deepest, true, false, &fractal, &ignored) == 0;
    return (struct camera_limits){ request->formula->center, fractal_request_whole_span(request),
                                   deep ? VIEW_SPAN_LOG2_MIN : DOUBLE_SPAN_LOG2_MIN };
}

static void record_formula(const struct fractal_request *request, char text[FORMULA_TEXT_SIZE])
{
    static const char *const view_keys[] = { "center",  "span",     "size",      "iterations",
                                             "palette", "samples",  "light",     "offset",
                                             "cycle",   "interior", "colouring", "values" };
    json_t *keys = fractal_request_describe(request, 0);
    for (size_t i = 0; i < COUNT_OF(view_keys); i++)
        json_object_del(keys, view_keys[i]);
    size_t length = json_dumpb(keys, text, FORMULA_TEXT_SIZE, JSON_COMPACT);
    text[length < FORMULA_TEXT_SIZE ? length : 0] = '\0';
    json_decref(keys);
}

static double whole_span_log2(const struct fractal_request *request)
{
    struct fractal_request unstretched = *request;
    unstretched.stretch = 0;
    return log2(framing_span(&unstretched));
}

void zoom_load(struct zoom *zoom, const struct tour_config *tour, size_t place, struct size frame,
               double start_log2)
{
    struct error ignored;
    struct fractal_request *request = &zoom->request;
    zoom_finish(zoom);
    zoom->loaded = true;
    zoom->place = place;
    if (tour_request(tour, place, request, &ignored) < 0)
        return;
    zoom->orbit_length_max = orbit_length_max(request);
    zoom->last_span = request->span;
    request->iterations = 0;
    request->size = frame;

    double whole_log2 = whole_span_log2(request), last_log2 = length_log2(zoom->last_span);
    double doublings = MAX(MIN(whole_log2, start_log2) - last_log2, 0);
    zoom->key_count = 1 + (int)ceil(KEYS_PER_DOUBLING * doublings);

    struct viewpoint *last = &zoom->viewpoint;
    last->place = place;
    last->limits = limits_of(request);
    record_formula(request, last->formula);
    view_init(&last->view, &request->center, zoom->last_span);
    last->view.orientation = (struct orientation){ request->rotate, request->stretch,
                                                   request->stretch_angle, request->flip };

    /* An explored place was chosen for how it looks with its whole stretch, all the way down. */
    zoom->is_explored = tour_is_explored(tour, place);
    double stretched_log2 = zoom->is_explored ? whole_log2 - EXPLORED_STRETCH_DOUBLINGS : last_log2;
    zoom->stretched_doublings = stretched_log2 - last_log2;
    double even_rate = request->stretch / MAX(whole_log2 - stretched_log2, 1);
    last->stretch_rate = CLAMP(even_rate, -STRETCH_RATE_MAX, STRETCH_RATE_MAX);
}

void zoom_finish(struct zoom *zoom)
{
    reference_orbit_destroy(zoom->reference);
    if (zoom->loaded)
        fractal_request_finish(&zoom->request);
    *zoom = (struct zoom){ 0 };
}

/* A key frame is opaque one step after its own span, so the last is a step wider than the place. */
void zoom_key_viewpoint(const struct zoom *zoom, int key, struct viewpoint *viewpoint)
{
    double doublings = (double)(zoom->key_count - key) / KEYS_PER_DOUBLING;
    double stretching = doublings - zoom->stretched_doublings;
    *viewpoint = zoom->viewpoint;
    viewpoint->view.span_log2 += doublings;
    if (stretching < 0)
        viewpoint->stretch_rate = 0;
    viewpoint->view.orientation.stretch -= stretching * viewpoint->stretch_rate;
    viewpoint->pace = zoom->is_explored ? explorer_pace(doublings) : 1;
}

bool zoom_aim_at(struct zoom *zoom, const struct view *view)
{
    view_apply(view, &zoom->request);
    if (zoom->reference && view_same_center(view, &zoom->viewpoint.view) &&
        view->span_log2 >= length_log2(zoom->last_span))
        return true;
    zoom_discard_reference(zoom);
    zoom->viewpoint.view = *view;
    zoom->last_span = length_doubled(zoom->request.span, -VIEW_ORBIT_DOUBLINGS);
    return view_get_center(view, &zoom->request.center);
}

/* The orbit has the digits for the finest key frame. */
bool zoom_provide_reference(struct zoom *zoom, const struct fractal *fractal, struct size frame)
{
    double pitch_log2 = length_log2(zoom->last_span) - log2(2 * KEY_SCALE_SHARP * frame.height) -
                        fabs(zoom->viewpoint.view.orientation.stretch);
    if (!zoom->reference)
        zoom->reference =
            reference_orbit_create(&zoom->request, fractal, pitch_log2, zoom->orbit_length_max);
    return zoom->reference != NULL;
}

void zoom_discard_reference(struct zoom *zoom)
{
    reference_orbit_destroy(zoom->reference);
    zoom->reference = NULL;
}

bool zoom_extend_reference(struct zoom *zoom, struct size frame, bool prefer_single)
{
    if (zoom->key_count == 0 || zoom->is_orbit_complete)
        return false;
    struct fractal_request request = zoom->request;
    view_apply(&zoom->viewpoint.view, &request);
    request.size = frame;
    request.iterations = zoom->orbit_length_max;

    struct error ignored;
    struct fractal last;
    bool has_orbit = fractal_request_resolve(&request, true, prefer_single, &last, &ignored) == 0 &&
                     precision_is_deep(last.precision) &&
                     zoom_provide_reference(zoom, &last, frame);
    double progress = has_orbit ? reference_orbit_advance(zoom->reference, &last) : 1;
    if (progress < 0)
        zoom_discard_reference(zoom);
    zoom->is_orbit_complete = progress < 0 || progress >= 1;
    return !zoom->is_orbit_complete;
}
