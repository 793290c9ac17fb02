shimmer-web(1) "Shimmer"

# NAME

shimmer-web - show Shimmer to browsers

# USAGE

```
@HELP@
```

# DESCRIPTION

It serves an overview at */*, and */view/STREAM*, */stream/STREAM.mjpg*,
*/snapshot/STREAM.jpg*, */streams.json*, */healthz* and */metrics*. It
cannot command the daemon.

*/view/STREAM* is the page for a kiosk. It keeps its last picture through a
restart, says why when it has none, and keeps trying.

With *--touch*, that page sends fingers, the mouse and its wheel to the stream, on
the WebSocket */touch/STREAM*. Pages from other sites are refused.

*/healthz* answers 200, or 503 with the cause and the cure if there is no
daemon, a stream has stalled, or a stream's frames are missing from _/dev/shm_.
It does the same if *shimmer-kms*(1) has died, or misses a screen or cannot drive it.

# FILES

_/usr/share/doc/shimmer/browsers.md_
	The manual for the pages and their URLs.

# SEE ALSO

*shimmerd*(1)
