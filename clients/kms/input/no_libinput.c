/* The source of events in a build without libinput. It can never be created. */
#include "clients/kms/input/source.h"

int input_source_create(struct input_source **source, struct error *err)
{
    *source = NULL;
    return FAIL(err, -ENOSYS, "this build lacks libinput; install libinput-dev and build again");
}

void input_source_destroy(UNUSED struct input_source *source)
{
}

int input_source_fd(UNUSED const struct input_source *source)
{
    return -1;
}

bool input_source_next(UNUSED struct input_source *source, UNUSED struct device_event *event)
{
    return false;
}
