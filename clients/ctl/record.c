/* The command that records a film. It takes frames from the job's ring as replies announce them. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/ctl/progress.h"
#include "clients/ctl/record_sink.h"
#include "clients/shared/fields.h"
#include "common/cli.h"
#include "common/film_ring.h"

struct recording {
    const struct request *request;
    struct progress progress;
    struct film_sink sink;
    int ring_fd;
    char *ring; /* NULL until the daemon has described it */
    size_t ring_bytes, slots, slot_bytes, frame_bytes;
    uint64_t taken;
};

static int prepare_record(struct request *request, UNUSED struct error *err)
{
    if (output_is_stdout(&request->output) && request->json)
        cli_refuse("with -o -, the film takes up standard output; leave out --json");
    if (output_is_stdout(&request->output) && isatty(STDOUT_FILENO))
        cli_refuse("-o -: a film cannot go to a terminal; pipe it to a program, or name a file");
    /* y4m cannot name its matrix, and its readers assume this one. */
    if (request->output.format == FORMAT_Y4M && !json_object_get(request->parameters, "matrix"))
        set_text(request->parameters, "matrix", "bt601");
    return 0;
}

static int start_recording(struct recording *recording, const json_t *fields, struct error *err)
{
    const json_t *ring = json_object_get(fields, "ring");
    struct film_format format = {
        { (int)whole_field(fields, "width"), (int)whole_field(fields, "height") },
        real_field(fields, "fps"),
        strcmp(text_field(fields, "matrix"), "bt709") == 0,
    };
    recording->slots = (size_t)MAX(whole_field(ring, "slots"), 1);
    recording->slot_bytes = (size_t)whole_field(ring, "slot_bytes");
    recording->frame_bytes = yuv_frame_bytes(format.size);
    recording->ring_bytes = FILM_RING_HEADER_BYTES + recording->slots * recording->slot_bytes;
    void *memory = mmap(NULL, recording->ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                        recording->ring_fd, 0);
    if (memory == MAP_FAILED)
        return FAIL_ERRNO(err, "cannot map the film's frames");
    recording->ring = memory;
    return film_sink_open(&recording->sink, &recording->request->output, format, err);
}

static int take_frames(void *context, json_t *fields, struct error *err)
{
    struct recording *recording = context;
    int r = 0;
    if (!recording->ring && json_object_get(fields, "ring"))
        r = start_recording(recording, fields, err);
    uint64_t ready = recording->ring ? (uint64_t)whole_field(fields, "ready") : 0;
    while (r == 0 && recording->taken < ready) {
        size_t offset = recording->taken % recording->slots * recording->slot_bytes;
        r = film_sink_write(&recording->sink, recording->ring + FILM_RING_HEADER_BYTES + offset,
                            recording->frame_bytes, err);
        struct film_ring_header *header = (void *)recording->ring;
        /* Release: the daemon reuses the slot once it sees this. */
        __atomic_store_n(&header->taken, ++recording->taken, __ATOMIC_RELEASE);
    }
    return r < 0 ? r : progress_show(&recording->progress, fields, err);
}

static int print_record(const struct request *request, json_t *fields, struct error *err)
{
    json_object_del(fields, "progress");
    if (request->json)
        print_json(fields, false);
    else if (!request->output.is_direct)
        printf("%lld frames of %lldx%lld at %g fps, %.3g s\n", whole_field(fields, "frames"),
               whole_field(fields, "width"), whole_field(fields, "height"),
               real_field(fields, "fps"), real_field(fields, "seconds"));
    return print_flush(err);
}

static int run_record(const struct request *request, struct error *err)
{
    struct recording recording = { request, .sink = FILM_SINK_CLOSED, .ring_fd = -1 };
    const struct call call = { "Record", request->parameters, take_frames, &recording,
                               .passed_fd = &recording.ring_fd };
    struct reply reply;
    int r = varlink_call(&request->daemon, &call, &reply, err);
    progress_clear(&recording.progress);
    r = film_sink_close(&recording.sink, r, err);
    if (r == 0)
        r = print_record(request, reply.fields, err);
    reply_finish(&reply);
    if (recording.ring)
        munmap(recording.ring, recording.ring_bytes);
    if (recording.ring_fd >= 0)
        close(recording.ring_fd);
    return r;
}

const struct command record_command = {
    "record",
    "Record",
    "render a film of a stream's settings, or of a zoom from the whole set into a view; -o - "
    "writes y4m to standard output",
    { "stream" },
    .formats = FORMAT_Y4M | FORMAT_MP4 | FORMAT_MOV | FORMAT_MKV | FORMAT_WEBM,
    .needs_output = true,
    .prepare = prepare_record,
    .run = run_record,
};
