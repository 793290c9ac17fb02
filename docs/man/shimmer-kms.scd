shimmer-kms(1) "Shimmer"

# NAME

shimmer-kms - show Shimmer on bare displays

# USAGE

```
@HELP@
```

# DESCRIPTION

It drives every card that has a screen, and follows cards and screens as they
come and go. It waits for a daemon that is not there yet. A screen sleeps outside
its stream's opening hours. It needs the group *video*.

Touch screens and mice reach a stream that has *touch = true*. They need the group
*input*. *--list* says which output each belongs to, and *--input* corrects that.

Ctrl-Alt-F2 gives a console, and Ctrl-Alt-F1 the picture again. The console also
comes back when the program ends.

The numbers in _/dev/dri/card1_ and, with several cards, in *DP-3* can change
between boots. The addresses that *--list* gives do not.

# FILES

_/etc/shimmer/kms.conf_
	The options of shimmer-kms.service.

_/run/shimmer-kms/_
	The state of the screens, from which *shimmer-web*(1) raises alarms.

_/usr/share/doc/shimmer/kiosk.md_
	The manual for screens, walls, desktops and video.

# SEE ALSO

*shimmerd*(1), *shimmer-view*(1)
