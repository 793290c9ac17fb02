/* Any message is refused with a reason, or has parameters that each method reads or refuses. */
#include "daemon/control/message.h"
#include "daemon/fractal/fractal_request.h"
#include "daemon/jobs/job.h"
#include "daemon/stream/stream_config.h"
#include "tests/fuzz/fuzz.h"

static void read_for_job(const struct job_kind *kind, const json_t *given)
{
    struct error err = { 0 };
    void *work = calloc(1, kind->work_bytes);
    const struct param *const tables[] = { kind->params, kind->shared_params };
    for (size_t i = 0; i < COUNT_OF(tables) && tables[i]; i++) {
        REQUIRE(params_read(tables[i], given, work, &err) == 0 || *err.text);
        params_finish(tables[i], work);
    }
    free(work);
}

static void read_as_request(const json_t *given)
{
    struct error err = { 0 };
    struct fractal_request request;
    struct fractal fractal;
    if (fractal_request_init(&request, given, &err) == 0 &&
        fractal_request_resolve(&request, !request.points.size, true, &fractal, &err) == 0)
        REQUIRE(fractal.width > 0 && fractal.height > 0 &&
                isfinite(fractal.pitch.re + fractal.pitch.im));
    else
        REQUIRE(*err.text);
    fractal_request_finish(&request);
}

static void read_as_changes(json_t *values)
{
    struct error err = { 0 };
    struct stream_config *config = NULL, *amended = NULL;
    json_t *given = json_pack("{ss ss}", "name", "a", "scene", "life");
    REQUIRE(stream_config_create(given, &config, &err) == 0);
    REQUIRE(stream_config_amend(config, values, &amended, &err) == 0 || *err.text);
    stream_config_destroy(amended);
    stream_config_destroy(config);
    json_decref(given);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size);
    struct error err = { 0 };
    struct call call;
    json_t *request;
    if (message_parse(content.data, &request, &call, &err) == 0) {
        REQUIRE(message_is_oneway(content.data) == call.oneway);
        read_for_job(&minibrot_job, call.parameters);
        read_for_job(&pi_job, call.parameters);
        read_for_job(&record_job, call.parameters);
        read_for_job(&life_job, call.parameters);
        read_as_request(call.parameters);
        read_as_changes(json_object_get(call.parameters, "values"));
    } else {
        REQUIRE(*err.text);
    }
    json_decref(request);
    bytes_finish(&content);
    return 0;
}
