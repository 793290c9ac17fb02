#include "clients/web/websocket.h"

#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <string.h>

/* A frame's first byte has FINAL and the opcode, and its second has MASKED and the length. */
enum { FINAL = 0x80, MASKED = 0x80, HEADER_BYTES = 2, MASK_BYTES = 4 };
enum { CONTINUATION = 0, TEXT = 1, CLOSE = 8, PING = 9, PONG = 10 };
enum { STATUS_NORMAL = 1000, STATUS_PROTOCOL_ERROR = 1002, STATUS_TOO_BIG = 1009 };

void websocket_accept(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE])
{
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    struct sha1_ctx hash;
    uint8_t digest[SHA1_DIGEST_SIZE];
    sha1_init(&hash);
    sha1_update(&hash, strlen(key), (const uint8_t *)key);
    sha1_update(&hash, strlen(suffix), (const uint8_t *)suffix);
    sha1_digest(&hash, sizeof digest, digest);
    base64_encode_raw(accept, sizeof digest, digest);
    accept[WEBSOCKET_ACCEPT_SIZE - 1] = '\0';
}

static void set_reply(struct websocket_reader *reader, uint8_t opcode, const uint8_t *payload,
                      size_t length)
{
    reader->reply[0] = FINAL | opcode;
    reader->reply[1] = (uint8_t)length;
    memcpy(reader->reply + HEADER_BYTES, payload, length);
    reader->reply_bytes = HEADER_BYTES + length;
}

static enum websocket_event end(struct websocket_reader *reader, uint16_t status)
{
    set_reply(reader, CLOSE, (uint8_t[]){ (uint8_t)(status >> 8), (uint8_t)status }, sizeof status);
    return WEBSOCKET_END;
}

static enum websocket_event add_fragment(struct websocket_reader *reader, const uint8_t *payload,
                                         size_t length)
{
    if ((reader->frame[0] & ~FINAL) != (reader->in_message ? CONTINUATION : TEXT))
        return end(reader, STATUS_PROTOCOL_ERROR);
    size_t start = reader->in_message ? reader->message_bytes : 0;
    if (start + length > WEBSOCKET_PAYLOAD_MAX)
        return end(reader, STATUS_TOO_BIG);
    memcpy(reader->message + start, payload, length);
    reader->message_bytes = start + length;
    reader->message[reader->message_bytes] = '\0';
    reader->in_message = !(reader->frame[0] & FINAL);
    return reader->in_message ? WEBSOCKET_NOTHING : WEBSOCKET_MESSAGE;
}

enum websocket_event websocket_read(struct websocket_reader *reader, uint8_t byte)
{
    uint8_t *frame = reader->frame, *mask = frame + HEADER_BYTES, *payload = mask + MASK_BYTES;
    frame[reader->frame_bytes++] = byte;
    if (reader->frame_bytes < HEADER_BYTES)
        return WEBSOCKET_NOTHING;
    if (!(frame[1] & MASKED))
        return end(reader, STATUS_PROTOCOL_ERROR);
    size_t length = (size_t)frame[1] - MASKED;
    if (length > WEBSOCKET_PAYLOAD_MAX)
        return end(reader, STATUS_TOO_BIG);
    if (reader->frame_bytes < HEADER_BYTES + MASK_BYTES + length)
        return WEBSOCKET_NOTHING;

    reader->frame_bytes = 0;
    for (size_t i = 0; i < length; i++)
        payload[i] ^= mask[i % MASK_BYTES];
    switch (frame[0]) {
    case FINAL | CLOSE:
        return end(reader, STATUS_NORMAL);
    case FINAL | PING:
        set_reply(reader, PONG, payload, length);
        return WEBSOCKET_PING;
    case FINAL | PONG:
        return WEBSOCKET_NOTHING;
    default:
        return add_fragment(reader, payload, length);
    }
}
