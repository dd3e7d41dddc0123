##############################################################################
# MC-shell I/O capture file.
# Creation Date and Time:  Wed Dec 30 04:14:10 2026

##############################################################################
Hello world from PE 0
Vnm_tstart: starting timer 26 (APBS WALL CLOCK)..
