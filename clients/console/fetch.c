#include "clients/console/fetch.h"

#ifdef HAVE_CURL

#include <curl/curl.h>

int fetch_init(struct error *err)
{
    return curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK
               ? 0
               : FAIL(err, -EIO, "cannot start libcurl");
}

static size_t take_bytes(char *data, UNUSED size_t unit, size_t bytes, void *context)
{
    struct fetch *fetch = context;
    bool fits = bytes <= fetch->bytes_max - fetch->body.size;
    return fits && bytes_append(&fetch->body, data, bytes) == 0 ? bytes : 0;
}

static void start(struct fetch *fetch, CURLM *all)
{
    error_set(&fetch->failure, "the console is out of memory");
    CURL *transfer = fetch->transfer = all ? curl_easy_init() : NULL;
    if (!transfer)
        return;
    curl_easy_setopt(transfer, CURLOPT_URL, fetch->url);
    curl_easy_setopt(transfer, CURLOPT_PROXY, "");
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)FETCH_TIMEOUT_MS);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, fetch);
    curl_easy_setopt(transfer, CURLOPT_PRIVATE, fetch);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    /* Otherwise the time-out would wait for a name server that does not answer. */
    curl_easy_setopt(transfer, CURLOPT_QUICK_EXIT, 1L);
#endif
    curl_multi_add_handle(all, transfer);
}

static void conclude(CURL *transfer, CURLcode result)
{
    char *context = NULL;
    long status = 0;
    curl_easy_getinfo(transfer, CURLINFO_PRIVATE, &context);
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
    struct error *failure = &((struct fetch *)context)->failure;
    if (result == CURLE_OPERATION_TIMEDOUT)
        error_set(failure, "it has not answered in %d s; check its power and its network",
                  FETCH_TIMEOUT_MS / 1000);
    else if (result == CURLE_COULDNT_CONNECT)
        error_set(failure, "it takes no connection; check that it is on, and that its shimmer-web "
                           "listens on the network");
    else if (result == CURLE_COULDNT_RESOLVE_HOST)
        error_set(failure, "the network does not know its name; check that it is on, and check "
                           "the list of peers");
    else if (result == CURLE_WRITE_ERROR)
        error_set(failure, "its answer is too long; check that the address is a shimmer-web's");
    else if (result != CURLE_OK)
        error_set(failure, "the request failed: %s", curl_easy_strerror(result));
    else if (status != 200)
        error_set(failure, "it answers with status %ld; check that the address is a shimmer-web's",
                  status);
    else
        *failure->text = '\0';
}

void fetch_all(struct fetch *fetches, int count)
{
    CURLM *all = curl_multi_init();
    for (int i = 0; i < count; i++)
        start(&fetches[i], all);
    int running = 0, queued;
    while (curl_multi_perform(all, &running) == CURLM_OK && running > 0)
        curl_multi_poll(all, NULL, 0, FETCH_TIMEOUT_MS, NULL);
    for (const CURLMsg *message; (message = curl_multi_info_read(all, &queued));)
        conclude(message->easy_handle, message->data.result);
    for (int i = 0; i < count; i++) {
        curl_multi_remove_handle(all, fetches[i].transfer);
        curl_easy_cleanup(fetches[i].transfer);
    }
    curl_multi_cleanup(all);
}

#else

int fetch_init(struct error *err)
{
    return FAIL(err, -ENOTSUP, "--peers needs libcurl, which this build lacks");
}

void fetch_all(UNUSED struct fetch *fetches, UNUSED int count)
{
}

#endif
