/* What each output is to show, from the command line and a file. */
#pragma once

#include "clients/shared/look.h"

enum { OUTPUTS_MAX = 32 };

/* A width of 0 stands for the screen's preferred mode, and a rate of 0 for any. */
struct mode {
    struct size size;
    double hertz;
    bool off;
};

struct wish {
    struct look look; /* first, so that its table can be read into a wish */
    struct name name;
    struct name stream; /* empty for the first */
    struct mode mode;
};

struct setup {
    const char *instance;
    char *card; /* NULL for the first that has a screen */
    bool checks, lists;
    struct wish usual; /* for an output that is not named */
    struct wish named[OUTPUTS_MAX];
    int named_count;
};

/* Exits on a mistake in the flags. The setup must be finished whether or not this succeeds. */
int setup_init(struct setup *setup, char **argv, struct error *err);
void setup_finish(struct setup *setup);
