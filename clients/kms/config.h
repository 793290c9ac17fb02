/* What each output is to show, from the command line and a file. */
#pragma once

#include "clients/shared/transform.h"

enum { OUTPUTS_MAX = 32, VT_DEFAULT = -1 };

/* A connector's name, perhaps after its card's address and a slash. */
struct output_name {
    char text[104];
};

/* A width of 0 stands for the screen's preferred mode, and a rate of 0 for any. */
struct mode {
    struct size size;
    double hertz;
    bool off;
};

/* A shell pattern for the name or the port of an input device, or "none"; empty if not given. */
struct device_pattern {
    char text[128];
};

enum coverage { COVERS_SCREEN, COVERS_WALL };

struct output_config {
    struct transform transform; /* first, so that transform_params can fill in this struct */
    struct output_name name;
    struct name stream; /* empty for the first stream */
    struct mode mode;
    struct device_pattern input;
    int covers; /* enum coverage */
};

struct kms_config {
    const char *instance;
    char *card; /* an address or a path; NULL for every card */
    int64_t vt; /* the virtual terminal of the picture; 0 for all of them, or VT_DEFAULT */
    bool check_only, list_only;
    struct output_config defaults; /* for an output that is not named */
    struct output_config named[OUTPUTS_MAX];
    int named_count;
};

/* Exits on a mistake in the flags, and fails on one in the file. Call kms_config_finish() whether
 * or not this succeeds. */
int kms_config_init(struct kms_config *config, char **argv, struct error *err);
void kms_config_finish(struct kms_config *config);

bool output_refuses_input(const struct output_config *output);
bool outputs_share_a_wall(const struct output_config *a, const struct output_config *b);
