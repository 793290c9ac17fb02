#include "clients/http/stream_counter.h"

#include "common/base.h"

/* Returns how many streams there are up to and including the reader's, or 0 if that is not live. */
static int count_through(struct shimmer_reader *reader)
{
    struct shimmer_stream stream;
    if (!reader || shimmer_describe(reader, &stream) < 0 || stream.state == SHIMMER_RETIRED)
        return 0;
    return (int)MIN(stream.index, SHIMMER_STREAMS_MAX - 1) + 1;
}

int stream_counter_update(struct stream_counter *counter, const char *instance)
{
    struct shimmer_stream live[SHIMMER_STREAMS_MAX];
    int listed = shimmer_list(instance, live, COUNT_OF(live));

    pthread_mutex_lock(&counter->lock);
    int count = count_through(counter->last);
    if (count == 0 || (listed > 0 && live[listed - 1].index >= (uint32_t)count)) {
        stream_counter_finish(counter);
        if (listed > 0)
            shimmer_open(instance, live[listed - 1].name, &counter->last);
        count = count_through(counter->last);
    }
    pthread_mutex_unlock(&counter->lock);
    return count;
}

void stream_counter_finish(struct stream_counter *counter)
{
    shimmer_close(counter->last);
    counter->last = NULL;
}
