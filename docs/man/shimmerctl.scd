shimmerctl(1) "Shimmer"

# NAME

shimmerctl - command the Shimmer daemon

# USAGE

```
@HELP@
```

# DESCRIPTION

The exit status is 0 for done, 1 for failed and 2 for bad usage. An output file
appears whole or not at all. Ctrl-C cancels a job. To command the service, join
the group *shimmer*.

*get* prints a stream's keys in the form that *set* takes, and *describe* lists
their defaults and limits. A list is written as in the configuration, or as JSON.
Files are read by *shimmerctl*, from the working folder, and sent to the daemon.

*set --keep*, *keep*, *add*, *remove* and *import* store their changes in the daemon's
state folder, over the configuration file, which is never rewritten. *reset* drops
them, and *undo* takes back a stream's last change. *export* writes a configuration
file that holds the running streams and their files.

*hours* says whether a stream is open, and until when. *open* and *close* override its
hours until they next change. *jump* and *set --item* count a playlist's items from 1.

*watch* runs until it is interrupted, or exits with status 1 when the daemon goes.

*touch* acts as a visitor's finger on a stream that has *touch = true*. It finds
the daemon by its instance, not by *--socket*, and anyone who may watch may use it.

*palettes* shows the built-in palettes, and needs no daemon. A palette may also be a
list of colours such as '#0b1d51,#f2a900', or a .map, .gpl, .ggr, .ugr, .kfp or .cpt file.

*record* writes y4m itself, and runs *ffmpeg*(1) for the other formats. It leaves the
live stream alone. A part that *--frames* names equals the same part of the whole film.

*doctor* checks the machine, with or without a daemon, and changes nothing. It gives
the command that mends each fault, and exits with status 1 if there is any.

# FILES

_/run/shimmer/INSTANCE.sock_
	The service's socket.

_/dev/shm/shimmer.INSTANCE.input.sock_
	The input socket, to which *touch* sends.

_/usr/share/doc/shimmer/commands.md_
	The manual for these commands.

_/usr/share/doc/shimmer/settings.md_
	The manual for settings that last.

_/usr/share/doc/shimmer/calendar.md_
	The manual for opening hours, playlists and pictures.

_/usr/share/doc/shimmer/films.md_
	The manual for *record*.

_/usr/share/doc/shimmer/troubleshooting.md_
	What *doctor* checks.

# SEE ALSO

*shimmerd*(1)
