shimmer-web(1) "Shimmer"

# NAME

shimmer-web - show Shimmer to browsers

# USAGE

```
@HELP@
```

# DESCRIPTION

It serves an overview at */*, and */view/STREAM*, */stream/STREAM.mjpg*,
*/snapshot/STREAM.jpg*, */streams.json*, */healthz* and */metrics*. It only
shows, and cannot command the daemon.

# FILES

_/usr/share/doc/shimmer/kiosk.md_
	The manual for screens, walls, browsers and video.

# SEE ALSO

*shimmerd*(1)
