/* As much of WebSocket (RFC 6455) as a server needs that only receives short messages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The longest payload whose length fits in a frame's second byte. */
enum { WEBSOCKET_PAYLOAD_MAX = 125, WEBSOCKET_ACCEPT_SIZE = 29 };

/* Writes the value of Sec-WebSocket-Accept that answers a Sec-WebSocket-Key. */
void websocket_accept(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]);

enum websocket_event {
    WEBSOCKET_NOTHING,
    WEBSOCKET_MESSAGE, /* `message` holds a whole text message */
    WEBSOCKET_PING,    /* `reply` is to be sent */
    WEBSOCKET_END,     /* the client has closed, or broken a rule; `reply` is the last to send */
};

/* Starts as zeros. */
struct websocket_reader {
    uint8_t frame[6 + WEBSOCKET_PAYLOAD_MAX];
    size_t frame_bytes;
    bool in_message; /* a message has begun, and more fragments are due */
    char message[WEBSOCKET_PAYLOAD_MAX + 1];
    size_t message_bytes;
    uint8_t reply[2 + WEBSOCKET_PAYLOAD_MAX];
    size_t reply_bytes;
};

/* Takes the client's next byte. It must not be called again after WEBSOCKET_END. */
enum websocket_event websocket_read(struct websocket_reader *reader, uint8_t byte);
