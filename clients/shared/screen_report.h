/* How shimmer-kms makes the state of its screens known: a small file that it replaces every second,
 * keeps locked while it runs, and removes when it is stopped. Nothing travels the other way, so a
 * reader gains no hold on the screens or the daemon. */
#pragma once

#include <jansson.h>
#include <limits.h>
#include <stdbool.h>

#include "common/error.h"
#include "common/picture.h"
#include "shimmer.h"

enum { REPORTED_SCREENS_MAX = 64, SCREEN_NAME_SIZE = 104 };

enum screen_state {
    SCREEN_ON,
    SCREEN_ASLEEP,  /* outside its stream's opening hours */
    SCREEN_WAITING, /* for its first frame */
    SCREEN_MISSING,
    SCREEN_FAILED,
    SCREEN_UNKNOWN,
};

struct screen_status {
    char name[SCREEN_NAME_SIZE];
    char stable_name[SCREEN_NAME_SIZE]; /* empty if the screen has never been connected */
    char stream[SHIMMER_NAME_MAX + 1];  /* empty for the first stream */
    enum screen_state state;
    struct size size; /* zeros unless it is driven */
    double hertz;
    struct error trouble; /* empty if there is none */
};

/* From best to worst. While it is away, the text console has the screens. */
enum kms_state { KMS_NONE, KMS_RUNNING, KMS_AWAY, KMS_DEAD };

struct screen_report {
    enum kms_state kms;
    struct error trouble; /* that concerns no one screen; empty if there is none */
    struct screen_status screens[REPORTED_SCREENS_MAX];
    int count;
};

const char *kms_state_name(enum kms_state state);

/* Returns a new object, or NULL if memory runs out. */
json_t *screen_status_to_json(const struct screen_status *screen);

/* Gathers the reports of every shimmer-kms of the instance. */
void screen_report_read(struct screen_report *report, const char *instance);

struct screen_reporter {
    const char *card; /* the --card of this shimmer-kms, or "" */
    char path[PATH_MAX];
    int fd; /* holds the lock; -1 until a report is written */
};

/* Removes the reports that a shimmer-kms for the same cards left when it died, and gives what they
 * said in `left`. `card` may be NULL, and must outlast the reporter. */
void screen_reporter_init(struct screen_reporter *reporter, const char *instance, const char *card,
                          struct screen_report *left);

int screen_reporter_write(struct screen_reporter *reporter, const struct screen_report *report,
                          struct error *err);

/* Removes the report. A program that ends without this counts as dead. */
void screen_reporter_finish(struct screen_reporter *reporter);
